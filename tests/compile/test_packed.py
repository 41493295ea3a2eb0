"""Packed records give the answers of a fresh run, and only what a change reaches is checked."""

import pickle
import random

import pytest

from lakelint.cache import encoding
from lakelint.cache import records as records_module
from lakelint.cache.packed import Packed
from lakelint.cache.records import Records
from lakelint.cache.revision import Revision, exists, per_run, stored
from lakelint.cache.store import Store
from lakelint.documents import Documents
from lakelint.tree.objects import EntryEdit
from lakelint.tree.working import WorkingTree

ASKED = []
NAMES = [f"f{number}" for number in range(8)]


@stored
def words_of(revision, name):
    ASKED.append(("words_of", name))
    return revision.document(name).text.split() if exists(revision, name) else []


@per_run
def included(revision, name):
    return [word for word in words_of(revision, name) if word in NAMES and word > name]


@stored
def expanded(revision, name):
    ASKED.append(("expanded", name))
    below = [expanded(revision, each) for each in included(revision, name)]
    return f"{words_of(revision, name)[:1]}({','.join(below)})"


@stored
def no_record(revision):
    ASKED.append("no_record")
    return EntryEdit(None, None)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "files").mkdir()
    return tmp_path / "files"


def opened(files, *, is_cached=True):
    store = Store(str(files.with_name("cache")) if is_cached else None)
    return Revision(Documents(WorkingTree(str(files))), Records(store, ""))


def save(revision):
    revision.records.save()
    revision.records.store.save()


def run(files, texts, names=("f0",)):
    for name, text in texts.items():
        (files / name).write_text(text)
    ASKED.clear()
    revision = opened(files)
    answers = [expanded(revision, name) for name in names]
    save(revision)
    return answers, revision


def test_only_the_records_that_a_change_reaches_are_looked_at(files, monkeypatch):
    first, _ = run(files, {"f0": "a f1 f2", "f1": "b f3", "f2": "c", "f3": "d"})
    looked_up, numbers = [], Packed.numbers
    monkeypatch.setattr(Packed, "numbers", lambda p, key: looked_up.append(key) or numbers(p, key))

    assert (run(files, {})[0], ASKED) == (first, [])
    assert [key for key in looked_up if key[0] != exists.name] == [(expanded.name, "f0")]

    assert (run(files, {"f2": "c\n"})[0], ASKED) == (first, [("words_of", "f2")])
    assert not [key for key in looked_up if key[0] != exists.name and key[1] in ("f1", "f3")]

    assert run(files, {"f3": "e"})[0] == [first[0].replace("d", "e")]


def test_the_digest_of_inputs_is_that_of_a_fresh_run(files):
    run(files, {"f0": "a f1", "f1": "b", "f2": "c"}, ["f0", "f2"])
    fresh = opened(files, is_cached=False)
    expanded(fresh, "f0")
    assert run(files, {"f2": "d"})[1].digest_of_inputs() == fresh.digest_of_inputs()
    assert run(files, {"f1": "b\n"})[1].digest_of_inputs() != fresh.digest_of_inputs()


def test_packing_again_keeps_what_is_behind_an_answer_and_drops_the_rest(files, monkeypatch):
    monkeypatch.setattr(records_module, "_MOST_STORED_APART", 0)
    run(files, {"f0": "a f1 f2", "f1": "b f3", "f2": "c", "f3": "d"})
    run(files, {"f0": "a f1"})
    packed = opened(files).records.packed
    assert packed.numbers((words_of.name, "f3"))
    assert not packed.numbers((words_of.name, "f2"))


def test_an_answer_that_cannot_be_decoded_is_an_error_only_when_debugging(files, monkeypatch):
    monkeypatch.setattr(encoding._RecordPickler, "dispatch_table", encoding._Reducers())
    with pytest.raises(pickle.UnpicklingError, match="EntryEdit is not a record"):
        encoding.encode(EntryEdit(None, None))
    monkeypatch.delenv("LAKELINT_DEBUG")
    for _ in range(2):
        ASKED.clear()
        revision = opened(files)
        assert (no_record(revision), ASKED) == (EntryEdit(None, None), ["no_record"])
        save(revision)


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_between_and_during_runs(files, monkeypatch, seed):
    chance = random.Random(seed)
    revision = opened(files)
    for _ in range(60):
        edited = chance.sample(NAMES, chance.randint(0, 2))
        for name in edited:
            words = [chance.choice("ab"), *chance.sample(NAMES, chance.randint(0, 3))]
            (files / name).write_text(" ".join(words) + chance.choice(["", "\n"]))
            if chance.random() < 0.15:
                (files / name).unlink()
        if chance.random() < 0.5:
            revision.update(Documents(WorkingTree(str(files))), edited, "")
        else:
            revision = opened(files)
        fresh = opened(files, is_cached=False)
        for name in chance.sample(NAMES[:5], 2):
            assert expanded(revision, name) == expanded(fresh, name)
        monkeypatch.setattr(records_module, "_MOST_STORED_APART", chance.choice([0, 1]))
        save(revision)
