"""Which files each tool runs, in what order, and which parts of them."""

import json

import pytest

from lakelint.checks.context import Context
from lakelint.documents import Documents
from lakelint.formats.migrations.layouts import histories
from tests.breaking.scenario import catalog_of
from tests.memory_tree import MemoryTree

KEEP, DROP, UNDO = "create table t (a int, b int);", "alter table t drop b;", "drop table t;"
FORMATTED = "--liquibase formatted sql\n"


def runs(files):
    revision = Context(Documents(MemoryTree(files))).graph.revision
    return [history.paths for history in histories(revision).values() if history.paths]


def journal(*tags):
    return json.dumps({"dialect": "postgresql", "entries": [{"tag": tag} for tag in tags]})


@pytest.mark.parametrize(
    ("expected", "others", "text"),
    [
        (["m/1/migration.sql", "m/10/migration.sql", "m/1_b/migration.sql"], ["m/1/down.sql"], ""),
        (["m/V1.9__a.sql", "m/V1_10__a.SQL", "m/V10__a.sql", "m/R__a.sql"], ["m/U2__a.sql"], ""),
        (["m/B2__a.sql", "m/V3__a.sql"], ["m/B1__a.sql", "m/V2__a.sql"], ""),
        (["migration/b/V1__a.sql", "migration/a/V2__a.sql"], [], ""),
        (["m/2023/V1__a.sql", "m/2024/01/V2__a.sql", "m/v3.1/V3__a.sql"], [], ""),
        (["m/2_a.up.sql", "m/10_a.UP.SQL"], ["m/2_a.down.sql", "m/3_model.sql"], ""),
        (["m/1_a.postgres.up.sql", "m/2_a.up.sql"], ["m/1_a.mysql.up.sql"], ""),
        (["m/1.do.sql", "m/2.do.a.sql"], ["m/1.undo.sql", "m/2.undo.a.sql"], ""),
        (["m/1-a-up.sql", "m/2-scale-down.sql"], ["m/1-a-down.sql"], ""),
        (["m/2_a.sql", "m/10_a.sql"], ["m/a.sql"], "-- +goose Up\n"),
        (["db/m/2_a.sql", "db/m/10_a.sql", "db/m/a.sql"], [], "-- +migrate Up\n"),
        (["m/10_a.sql", "m/2_a.sql"], [], "-- migrate:up\r\n"),
        (["m/10_a.sql", "m/2_a.sql"], ["m/atlas.sum"], ""),
        (["m/2_a.sql", "m/10_a.sql"], ["m/tern.conf"], ""),
        (["migrations/2_a.sql", "migrations/10_b.sql"], ["reports/1_a.sql"], ""),
        (["app-migrations/1.9_a.sql", "app-migrations/1.10_a.sql"], [], ""),
        (["migrations/pg/1_a.sql"], ["migrations/pg/1_a.rollback.sql", "migrations/old/1.sql"], ""),
        (["changelog/a.sql", "changelog/b.sql"], [], FORMATTED),
    ],
)
def test_each_tool_has_its_order(expected, others, text):
    assert runs(dict.fromkeys([*others, *expected], text)) == [expected]


@pytest.mark.parametrize(
    ("listing", "expected", "others"),
    [
        ({"d/meta/_journal.json": journal("1_b", "0_a")}, ["d/1_b.sql", "d/0_a.sql"], ["d/2.sql"]),
        (
            {"sqitch.plan": "%project=p\n\nb 2020 # x\nschema\n@v1 2020\n@v2\nb [b@v2] 2021\n"},
            ["deploy/b@v2.sql", "deploy/schema.sql", "deploy/b.sql"],
            ["revert/schema.sql", "verify/b.sql", "deploy/unlisted.sql"],
        ),
        (
            {
                "r/db/master.xml": '<databaseChangeLog xmlns="x"><include file="db/z.sql"/>'
                '<!-- <include file="db/old.sql"/> --><include file="db/more.yaml"/>'
                '<changeSet><rollback><sqlFile path="db/old.sql"/></rollback></changeSet>'
                "</databaseChangeLog>",
                "r/db/more.yaml": "databaseChangeLog:\n"
                "- changeSet: {changes: [sqlFile: {path: db/schema.sql}]}\n"
                "- includeAll: {path: all, relativeToChangelogFile: true}\n"
                "- include: {file: db/master.xml}",
            },
            ["r/db/z.sql", "r/db/schema.sql", "r/db/all/10.sql", "r/db/all/2.sql"],
            ["r/db/old.sql"],
        ),
        (
            {"flyway.conf": "flyway.locations=filesystem:b,filesystem:./a\n"},
            ["a/x/V1__a.sql", "b/V2__a.sql"],
            [],
        ),
        ({"m/2.sql": "-- atlas:checkpoint\n"}, ["m/2.sql", "m/3.sql"], ["m/1.sql"]),
        ({"m/1_a.sql": "---- create above / drop below ----"}, ["m/1_a.sql", "m/2_a.sql"], []),
    ],
)
def test_another_file_decides_what_runs(listing, expected, others):
    assert runs(dict.fromkeys([*others, *expected], "") | listing) == [expected]


def test_flyway_folders_that_repeat_a_version_are_replayed_apart():
    paths = ["db/migration/mysql/V1__a.sql", "db/migration/postgresql/V1__a.sql"]
    assert runs(dict.fromkeys(paths, "")) == [paths[:1], paths[1:]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        f"-- Up Migration\n{DROP}\n-- Down Migration\n{UNDO}",
        f"--- down migration\n{UNDO}\n  --- up migration\n{DROP}",
        f"-- +migrate Down\n{UNDO}\n-- +migrate Up notransaction\n{DROP}",
        f"{DROP}\n---- create above / drop below ----\n{UNDO}",
        f"-- atlas:txtar\n\n-- migration.sql --\n{DROP}\n-- down.sql --\n{UNDO}",
        f"-- migrate:up\n-- migrate:down\n{UNDO}\n-- migrate:up\n{DROP}\n-- migrate:down\n{UNDO}",
        f"-- // x\n{DROP}\n-- //@UNDO\n{UNDO}",
        f"# --- !Ups\n{DROP}\n# --- !Downs\n{UNDO}",
        f"-- ==== UP ====\n{DROP}\n-- ==== DOWN ====\n{UNDO}",
        f"-- Down Migration, which alone is no marker\n{DROP}",
        f"create index on t (a)\n--> statement-breakpoint\n{DROP}",
        f"{FORMATTED}--changeset a:1\nselect 1\n--changeset a:2\n{DROP}\n--rollback {UNDO}",
        f"{FORMATTED}--changeset a:1 dbms:h2\n{UNDO}\n--changeset a:2 dbms:h2,postgresql\n{DROP}",
        f"{FORMATTED}--changeset a:1 endDelimiter:/\ncreate index on t (a)\n/\n{DROP}\n/",
    ],
)
def test_only_the_up_sections_run(text, line_end):
    files = {"migrations/1_a.sql": KEEP, "migrations/2_b.sql": text.replace("\n", line_end)}
    catalog = catalog_of(files)
    assert [[column.name for column in table.columns] for table in catalog.tables()] == [["a"]]
    assert not any(job.diagnostics for job in catalog.jobs())


@pytest.mark.parametrize("path", ["m/V1__a.sql", "m/1_a.up.sql", "m/1/migration.sql"])
def test_a_tool_with_no_markers_runs_what_a_comment_calls_the_down_section(path):
    assert catalog_of({path: f"-- Up Migration\n{KEEP}\n-- Down Migration\n{UNDO}"}).tables() == []
