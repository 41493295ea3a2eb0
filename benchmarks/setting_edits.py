"""Seeded edits to a dbt project's YAML, Jinja and files. They know nothing of what dbt allows."""

import random
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

import yaml

Files = dict[str, str]

_TAG = re.compile(r"\{[{%].*?[%}]\}(?!\")", re.DOTALL)
_WORD = re.compile(r"[A-Za-z_]\w+")
_BLOCK = re.compile(r"\{% (macro|test|docs|materialization) .*?end\1 %\}\n", re.DOTALL)
_VALID_SETTINGS = (
    *({"enabled": False}, {"tags": ["extra"]}, {"meta": {"owner": "clerks"}}, {"group": "office"}),
    *({"access": each} for each in ("private", "protected", "public")),
    *({"materialized": each} for each in ("table", "view", "ephemeral", "incremental")),
)


class Edit(NamedTuple):
    area: str
    kind: str
    files: Files


def edits(files: Files, seed: int) -> Iterator[Edit]:
    """Distinct edits, without end."""
    rng, seen = random.Random(seed), [files]
    while True:
        make = rng.choices((_in_yaml, _in_jinja, _of_file), (11, 6, 3))[0]
        edit = make(rng, files)
        if edit and edit.files not in seen:
            seen.append(edit.files)
            yield edit


def _mistyped(rng: random.Random, text: str, words: list[re.Match[str]] | None = None) -> str:
    """The text with a letter left out of one of its words."""
    words = words or list(_WORD.finditer(text))
    if not words:
        return text
    word = rng.choice(words)
    at = rng.randrange(word.start() + 1, word.end())
    return text[:at] + text[at + 1 :]


def _slots(holder: Any, area: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each value of some data, as its top-level key, its list or mapping, and its key there."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield area or key, holder, key
        if isinstance(holder[key], (dict, list)):
            yield from _slots(holder[key], area or key)


def _in_yaml(rng: random.Random, files: Files) -> Edit | None:
    paths = [path for path in files if path.endswith(".yml") and path != "profiles.yml"]
    data = {path: yaml.safe_load(files[path]) for path in paths}
    path, area, holder, key = rng.choice([(p, *slot) for p in paths for slot in _slots(data[p])])
    value = holder[key]
    kinds = ["delete", "change the type"]
    kinds += ["mistype a key"] if isinstance(holder, dict) else ["repeat", "move"]
    kinds += ["mistype a value"] * 3 * isinstance(value, str)
    kinds += ["describe", "configure"] * 3 * (isinstance(value, dict) and "name" in value)
    match kind := rng.choice(kinds):
        case "delete":
            del holder[key]
        case "change the type":
            holder[key] = value[0] if isinstance(value, list) else [value]
        case "mistype a key":
            holder[_mistyped(rng, key)] = holder.pop(key)
        case "repeat":
            holder.append(deepcopy(value))
        case "move":
            holder.insert(0, holder.pop(key))
        case "mistype a value":
            holder[key] = _mistyped(rng, value)
        case "describe":
            value["description"] = rng.choice(("New.", "{{ doc('weight') }}", "{{ doc('gone') }}"))
        case "configure":
            value["config"] = value.get("config", {}) | rng.choice(_VALID_SETTINGS)
    if data[path] == yaml.safe_load(files[path]):
        return None
    area = path.rpartition("/")[2] if path.endswith(("project.yml", "packages.yml")) else area
    return Edit(area, kind, files | {path: yaml.safe_dump(data[path], sort_keys=False)})


def _in_jinja(rng: random.Random, files: Files) -> Edit:
    templates = (path for path in files if path.endswith((".sql", ".md")))
    path, tag = rng.choice([(p, tag) for p in templates for tag in _TAG.finditer(files[p])])
    text = files[path]
    before, after = text[: tag.start()], text[tag.end() :]
    kinds = ("mistype a word", "rename", "add an argument", "drop an argument", "delete", "comment")
    match kind := rng.choices(kinds, (4, 2, 1, 1, 1, 1))[0]:
        case "mistype a word":
            text = before + _mistyped(rng, tag[0]) + after
        case "rename":  # Throughout its file.
            text = re.sub(rf"\b{rng.choice(_WORD.findall(tag[0]))}\b", r"\g<0>_new", text)
        case "add an argument":
            text = before + tag[0].replace(")", rng.choice((", extra=1)", ", extra)")), 1) + after
        case "drop an argument":
            text = before + re.sub(r",[^,()]*\)", ")", tag[0], count=1) + after
        case "delete":
            block = _BLOCK.match(text, tag.start())
            text = before + (text[block.end() :] if block else after)
        case "comment":
            text = before + "{# Checked. #}" + tag[0] + after
    area = "Jinja in macros" if _BLOCK.search(files[path]) else "Jinja in models"
    return Edit(area, kind, files | {path: text})


def _of_file(rng: random.Random, files: Files) -> Edit:
    path = rng.choice([path for path in files if "/" in path])
    others = {each: text for each, text in files.items() if each != path}
    stem, _, suffix = path.rpartition(".")
    folder, _, name = path.rpartition("/")
    changed = {
        "delete": others,
        "rename": others | {f"{stem}_new.{suffix}": files[path]},
        "move": others | {f"{folder}/more/{name}": files[path]},
        "copy": files | {f"{folder}/more/{name}": files[path]},
    }
    kind = rng.choice(list(changed))
    return Edit("files", kind, changed[kind])
