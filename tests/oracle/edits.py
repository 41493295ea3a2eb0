"""The families of edits. None says whether it breaks anything: the engine does."""

import re
from pathlib import PurePath

FAMILIES = {}
COSMETIC = set()  # These change no logic.
_FIELD = r"^ +- \{name: \w+, (?:data_)?type: \w+\}\n"
_TABLES = r"(models/.*\.sql|seeds/|contracts/|pipelines/)"
_STEP_FILES = r"(contracts|pipelines)/"
_CTE = r"(?:with|,)\s+(\w+) as \(\s*select"
_TABLE_ALIAS = r"(?:from|join) (?:\{\{.*?\}\}|\w+) (?:as )?([a-z])\b"
_KEYWORD = r"\b(?:select|from|where|join|group by|union all|over|partition by|case|coalesce|sum)\b"


def family(name, cosmetic=False):
    def register(edit):
        FAMILIES[name] = edit
        COSMETIC.update([name] * cosmetic)
        return edit

    return register


def _neighbours(e):
    items = e.pick(items for items in e.select_lists() if len(items) > 1)
    index = e.rng.randrange(len(items) - 1)
    return items[index], items[index + 1]


def _known_inputs(e, spans):
    return [span for span in spans if not e.reads_outside_data(span.path)]


@family("Column removed")
def remove_column(e):
    first, second = _neighbours(e)
    e.replace(first._replace(end=second.end), e.pick([first, second]).text)


@family("Column renamed")
def rename_column(e):
    item = e.named_item()
    e.replace(item, "{} as {}_v2".format(*item.parts))


@family("Column added")
def add_column(e):
    item = e.named_item()
    name = e.pick(["brand_new", e.pick(e.columns), e.pick(e.columns)])
    e.replace(item, f"{item.text}, {e.pick(['1', item.parts[0]])} as {name}")


@family("Columns reordered")
def reorder_columns(e):
    first, second = _neighbours(e)
    e.replace(second, first.text)
    e.replace(first, second.text)


@family("Type changed")
def change_type(e):
    item = e.named_item()
    forms = ["cast({} as varchar)", "length(cast({} as varchar))", "({}) is not null"]
    form = e.pick([*forms, forms[0], "cast('2024-01-01' as date)"])
    e.replace(item, f"{form.format(item.parts[0])} as {item.parts[1]}")


@family("Struct member dropped")
def drop_member(e):
    e.swap(r"'\w+': \w+, ", "")


@family("Column mistyped")
def mistype_column(e):
    names = rf"(?<!as )(?<![/'])\b(?:{'|'.join(e.columns)})\b"
    e.swap(names, "{}x", _known_inputs(e, e.whole()))


@family("Other column read")
def read_other_column(e):
    names = rf"(?<!as )(?<![/'])\b(?:{'|'.join(e.columns)})\b"
    query = e.pick(_known_inputs(e, e.queries()))
    e.swap(names, e.pick(e.find(names, [query])).text, [query])


@family("Qualifier dropped or mistyped")
def change_qualifier(e):
    e.swap(r"\b[a-z]\.(?=\w)", e.pick(["", "", "zz."]))


@family("Table or CTE mistyped")
def mistype_table(e):
    cte = e.find(_CTE)
    e.replace(span := e.pick(cte + e.find(r"(?:ref\(|'tracker', )'(\w+)'")), f"{span.text}x")


@family("Grouping edited")
def edit_grouping(e):
    pattern, text = e.pick(
        [
            (r"group by (\S+, )", ""),
            (r"group by [^\n)]*(?=\n)", ""),
            (r"group by (\d)", "3"),
            (r"\b(sum|max|min|avg)\((?!.*over)", ""),
        ]
    )
    e.swap(pattern, text)


@family("Syntax damaged")
def damage_syntax(e):
    pattern, text = e.pick(
        [
            (r"[\w)](,)\s+\w", ""),
            (r"(,)\n", ",,"),
            (r"\)(?! \}\}| %\})", ""),
            (r"\w(\s+)from ", ",{}"),
            (r"\)(\s+)select", ",{}"),
            (r"\n\Z", ";\n"),
            (r"\n\Z", " where\n"),
            (r"\bwhere\b", "where and"),
            (r"\bselect\b", "selct"),
            (r" end\b", ""),
        ]
    )
    e.swap(pattern, text)


@family("Table deleted or disabled")
def delete_table(e):
    path = e.pick(e.paths(_TABLES))
    if path.endswith(".sql") and e.rng.random() < 0.3:
        e.files[path] = "{{ config(enabled=false) }}\n" + e.files[path]
    else:
        del e.files[path]


@family("Table renamed")
def rename_table(e):
    path = e.pick(e.paths(_TABLES))
    name = PurePath(path).stem
    if re.match(_STEP_FILES, path):
        e.swap(rf"(?:table_name: |lake/)({name})\b", "{}_v2", e.whole(path))
    else:
        e.files[path.replace(f"/{name}.", f"/{name}_v2.")] = e.files.pop(path)


@family("Input swapped")
def swap_input(e):
    paths, file = e.paths(_TABLES), e.pick(e.whole(r".*\.(sql|yaml|json)"))
    # Only dbt refuses a cycle: the others read what the last run left. They are listed in order.
    paths = paths[: paths.index(file.path)] if re.match(_STEP_FILES, file.path) else paths
    inputs = r"""(?:ref\('|"table:\w+\.|src\.parquet, path: lake/)(\w+)"""
    e.swap(inputs, PurePath(e.pick(paths)).stem, [file])


@family("Seed's columns edited")
def edit_seed(e):
    path = e.pick(e.paths("seeds/"))
    rows = [line.split(",") for line in e.files[path].splitlines()]
    index, how = e.rng.randrange(len(rows[0])), e.pick(["remove", "rename", "add", "move"])
    for row in rows:
        cell = row.pop(index) if how in ("remove", "move") else "1"
        row += [cell] if how in ("add", "move") else []
    if how == "add":
        rows[0][-1] = e.pick(name for name in e.columns if name not in rows[0])
    rows[0][0] += "_v2" * (how == "rename")
    e.files[path] = "".join(",".join(row) + "\n" for row in rows)


@family("Declaration edited")
def edit_declaration(e):
    # Duckle writes a column that its sink stops declaring. That breaks a promise, and no run.
    file = e.pick(
        file
        for file in e.whole()
        if e.find(_FIELD, [file]) and not re.search(r"xf\.project|code\.sql", file.text)
    )
    field = e.pick(e.find(_FIELD, [file]))
    name = e.pick(name for name in e.columns if f"name: {name}," not in file.text)
    added = re.sub(r"name: \w+", f"name: {name}", field.text)
    as_text = re.sub(
        r"type: \w+", "type: " + ("text" if "yml" in file.path else "string"), field.text
    )
    e.replace(field, e.pick(["", field.text + added, as_text]))


@family("Step removed")
def remove_step(e):
    e.swap(
        r"^ *- \{(?:phase: pre|id: \w+, is: xf\.(?!join))(?<!kept, is: xf\.).*\n",
        "",
        e.whole(_STEP_FILES),
    )


@family("Macro or var edited")
def edit_macro(e):
    pattern, text = e.pick(
        [
            (r"macro (\w+)", "{}_v2"),
            (r"\{\{ column \}\}", "{} + 1"),
            (r"numeric\(12, 2\)", "varchar"),
            (r": (true)", "false"),
            (r"\[(\w+, )", ""),
            (r"\[\w+(, \w+)", ""),
            (r"_ms: (\d+)", "100"),
        ]
    )
    e.swap(pattern, text, e.whole(r"macros/|dbt_project"))


@family("Column removed and project renamed")
def hide_removal(e):
    e.swap(r"^name: (\w+)", "{}_v2", e.whole("dbt_project"))
    e.swap(r"^models:\n  (\w+)", "{}_v2", e.whole("dbt_project"))
    remove_column(e)


@family("Two edits at once")
def edit_twice(e):
    for _ in range(2):
        e.pick([remove_column, rename_column, add_column, reorder_columns, change_logic])(e)


@family("Renamed in a later UNION arm")
def rename_in_later_arm(e):
    starts = {(span.path, span.end) for span in e.find(r"(?:union all|except)\s+select\s+")}
    items = e.pick(items for items in e.select_lists() if items[0][:2] in starts)
    item = e.pick(item for item in items if item.parts)
    e.replace(item, f"{item.parts[0]} as brand_new")


@family("Renamed everywhere")
def rename_everywhere(e):
    old = e.pick([*e.columns, *(PurePath(path).stem for path in e.paths(_TABLES))])
    if any(old in text.partition("\n")[0] for p, text in e.files.items() if "landing/" in p):
        e.pick(e.paths(_STEP_FILES))  # A dbt source's columns are not the project's to rename.
    e.rename(old, f"{old}_v2", e.files)
    e.files = {p.replace(f"/{old}.", f"/{old}_v2."): text for p, text in e.files.items()}


@family("Logic changed")
def change_logic(e):
    pattern, text = e.pick(
        [
            (r"[<>*/=] (\d+)\b", "{}7"),
            (r" (>=?|<) ", " <> "),
            (r"\b(left )join", ""),
            (r"\bunion( all)\s+select", ""),
            (r"\b(max|sum)[(,]", "min"),
            (r"\b(lower|upper)\(", "trim"),
            (r"(?:=|<>|like|then) '(\w+)", "other"),
            (r"order by \w+( desc)", ""),
            (r"\bselect (?!distinct)", "select distinct "),
            (r"\bwhere ", "where not "),
        ]
    )
    e.swap(pattern, text, e.whole(r".*\.(sql|yaml|json)"))


@family("Seed's rows edited")
def edit_rows(e):
    e.swap(r"\n(.+\n)\Z", e.pick(["", "{}{}"]), e.whole("seeds/"))


@family("Comments and layout", cosmetic=True)
def edit_layout(e):
    comment = f"/* {e.pick(e.columns)}, from x */"
    pattern, text = e.pick(
        [(r"\bfrom ", f"{comment} {{}}"), (r",$", f", -- {e.pick(e.columns)}"), (r"\n", "\n\n")]
    )
    e.swap(pattern, text)


@family("Case of keywords and names", cosmetic=True)
def change_case(e):
    query = e.pick(e.queries())
    names = rf"(?<=[a-z]\.)(?:{'|'.join(e.columns)})\b(?= [=>])"
    for span in e.find(e.pick([_KEYWORD, names]), [query]):
        e.replace(span, span.text.swapcase())


@family("CTE or alias renamed", cosmetic=True)
def rename_alias(e):
    query = e.pick(e.queries())
    name = e.pick(e.find(_CTE, [query]) + e.find(_TABLE_ALIAS, [query])).text
    if name in e.columns:
        e.pick([])
    e.replace(query, re.sub(rf"(?<![%'])\b{name}\b", f"{name}_2", query.text))


@family("File moved", cosmetic=True)
def move_file(e):
    path = e.pick(e.paths(_TABLES))
    e.files[path.replace("/", "/moved/", 1)] = e.files.pop(path)
