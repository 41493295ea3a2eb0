"""Takes secrets out of the words and excerpts that describe edits."""

from lakelint.findings.logic import Effect, LogicChange, Overview, Reached, Remark, Rewrite
from lakelint.report.secrets import shown_code, shown_text


def shown_logic(change: LogicChange) -> LogicChange:
    effects = (Effect(risk, shown_text(words), _edits(own)) for risk, words, own in change.effects)
    return change._replace(effects=tuple(effects), tables=tuple(map(_table, change.tables)))


def shown_overview(overview: Overview) -> Overview:
    changes = (
        each._replace(cause=shown_text(each.cause), reaches=tuple(map(_table, each.reaches)))
        for each in overview.changes
    )
    causes = {cause: _edits(edits) for cause, edits in overview.causes.items()}
    return overview._replace(
        changes=tuple(changes),
        remarks=tuple(map(_remark, overview.remarks)),
        causes=causes,
        mended=tuple(map(_remark, overview.mended)),
        withdrawn=tuple(map(_remark, overview.withdrawn)),
        unread=tuple(map(shown_text, overview.unread)),
    )


def _remark(remark: Remark) -> Remark:
    asset, words, edits, stale, is_risky = remark
    table = stale and _table(stale)
    return Remark(shown_text(asset), shown_text(words), _edits(edits), table, is_risky)


def _table(table: Reached) -> Reached:
    return table._replace(name=shown_text(table.name))


def _edits(edits: tuple[Rewrite, ...]) -> tuple[Rewrite, ...]:
    return tuple(Rewrite(*map(shown_code, edit)) for edit in edits)
