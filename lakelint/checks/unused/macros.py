"""Walks from everything that runs to the macros that it names.

A name counts wherever it stands, on any branch and in any string, so no template is expanded.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from lakelint.findings.unused import Undecided
from lakelint.formats.dbt.uses.macro_calls import MacroUses, ProjectMacro
from lakelint.graph.walk import follow

RUN_BY_HAND = "it runs SQL or prints, so it may be meant for `dbt run-operation`"
BY_BUILT_NAME = "a template looks a macro up by a name that it works out"


class UnusedMacros:
    def __init__(
        self, uses: MacroUses, named: Iterable[str], is_listed: Callable[[ProjectMacro], bool]
    ) -> None:
        """`named` has the words of other files. A macro that `is_listed` refuses counts as used."""
        self._macros = uses.macros
        self._by_name: dict[str, list[ProjectMacro]] = defaultdict(list)
        for macro in uses.macros:
            for name in macro.called_as:
                self._by_name[name].append(macro)
        self.undecided: list[Undecided] = []
        self._used: set[ProjectMacro] = set()
        self._use(macro for macro in uses.macros if macro.is_entry)
        self._use(self._called({*uses.names, *named}))

        self._callers: dict[ProjectMacro, list[ProjectMacro]] = defaultdict(list)
        for caller in self._rest():
            for macro in self._step(caller):
                self._callers[macro] += [caller] if caller is not macro else []
        acting = follow((m for m in self._rest() if m.acts), lambda macro: self._callers[macro])
        operations = [macro for macro in acting if not macro.gives_value]
        self.undecided += [Undecided(m.name, m.at.path, RUN_BY_HAND, m.at.path) for m in operations]
        self._use(operations)
        self._use([macro for macro in self._rest() if not is_listed(macro)])

        building = (
            macro.at.path for macro in uses.macros if macro.builds_names and macro in self._used
        )
        if path := uses.builds_names or next(building, ""):
            self.undecided += [
                Undecided(m.name, m.at.path, BY_BUILT_NAME, path) for m in self._rest()
            ]
            self._use(self._rest())

    def __iter__(self) -> Iterator[tuple[ProjectMacro, Sequence[str]]]:
        """Each unused macro, with the names of the unused macros that call it."""
        for macro in self._rest():
            yield macro, sorted({caller.name for caller in self._callers[macro]})

    def _rest(self) -> list[ProjectMacro]:
        return [macro for macro in self._macros if macro not in self._used]

    def _called(self, names: Iterable[str]) -> Iterator[ProjectMacro]:
        return (macro for name in names for macro in self._by_name.get(name, ()))

    def _step(self, macro: ProjectMacro) -> Iterator[ProjectMacro]:
        return self._called(macro.names)

    def _use(self, macros: Iterable[ProjectMacro]) -> None:
        self._used.update(follow(macros, self._step))
