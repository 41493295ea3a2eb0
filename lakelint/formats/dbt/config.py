"""A resource's settings, merged from the project files, its properties and its own template."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.merging import HOOKS, UPDATED, merged
from lakelint.formats.dbt.project import PROJECT_FILE, Project
from lakelint.formats.dbt.roots import Root

# Those that `values` gives layer by layer, besides mappings. Waivers' hashes cover that form.
_LAYERED = (*HOOKS, "partition_by")
# What an adapter also calls the database and the schema.
_SYNONYMS = {
    "athena": {"catalog": "database"},
    "bigquery": {"project": "database", "dataset": "schema"},
    "databricks": {"catalog": "database"},
    "postgres": {"dbname": "database"},
    "redshift": {"dbname": "database"},
    "trino": {"catalog": "database"},
}

Layer = dict[str, Node]


class Config:
    def __init__(
        self, root: Root, package: Project, section: str, route: Sequence[str], own: Iterable[Node]
    ) -> None:
        """`route` is its folders and name; `own` its `config` blocks, weakest first."""
        self._root = root
        self._package = package
        keys = (section, package.name, *route)
        layers = [*_inherited(root, package, keys), *map(_layer, own)]
        # What the root says of a package wins over what the package says itself.
        overrides = _inherited(root, root.project, keys) if package is not root.project else []
        self._layers = [*layers, *overrides]
        self.is_disabled_by_root = _merge(overrides).get("enabled", NOTHING).value is False
        self._merged = _merge(self._layers)
        self._keys = keys

    @cached_property
    def has_deeper_layers(self) -> bool:
        """Whether a project file has settings for some name below this route."""
        for project in (self._package, self._root.project):
            node = _section(project, self._keys[0])
            for key in self._keys[1:]:
                node = node[key]
            if any(each.mapping and not each.key.startswith("+") for each in node.members()):
                return True
        return False

    def __getitem__(self, key: str) -> Node:
        return self._merged.get(key, NOTHING)

    def settings(self) -> list[tuple[str, Node]]:
        """Each setting where it is written. One whose mappings add up comes once for each layer."""
        added = [(key, each[key]) for each in self._layers for key in UPDATED if key in each]
        return [*added, *(pair for pair in self._merged.items() if pair[0] not in UPDATED)]

    def values(self) -> dict[str, list[object]]:
        """What each setting is. One whose layers add up has a value for each layer."""
        return {
            key: [
                each[key].value for each in self._layers if each.get(key, NOTHING).value is not None
            ]
            if key in _LAYERED or node.mapping
            else [node.value]
            for key, node in self._merged.items()
            if node.value is not None or key in HOOKS
        }

    def of_place(self, part: str) -> Node:
        """The `database`, `schema` or `alias`, under any name that the adapter takes for it."""
        synonyms = _SYNONYMS.get(self._root.adapter or "bigquery", {})
        layers = (layer.items() for layer in reversed(self._layers))
        found = (node for layer in layers for key, node in layer if synonyms.get(key, key) == part)
        return next(found, NOTHING)

    def text(self, *keys: str) -> str:
        """The first of these that is set, with any Jinja worked out."""
        for key in keys:
            if key in self._merged and (found := self._merged[key]):
                return self.rendered(found)
        return ""

    def rendered(self, node: Node, root: Root | None = None) -> str:
        """A setting with any Jinja worked out; empty if that cannot be done."""
        in_project_file = node.path.endswith(PROJECT_FILE)
        return (root or self._root).rendered(node.text, self._package, in_project_file)

    def flag(self, node: Node) -> bool | None:
        """None if it is not set, or depends on the run."""
        return self._flag_on(self._root, node)

    def flag_on_all_targets(self, node: Node) -> bool | None:
        """Also None if the committed targets disagree."""
        roots = [self._root, *(self._root.elsewhere if "target" in node.text else ())]
        answers = {self._flag_on(root, node) for root in roots}
        return answers.pop() if len(answers) == 1 else None

    @property
    def is_enabled(self) -> bool | None:
        """None if that depends on the run, or on which committed target it uses."""
        node = self["enabled"]
        return True if node.value is None else self.flag_on_all_targets(node)

    @property
    def is_enabled_on_target(self) -> bool | None:
        """On its root's own target. None if that depends on the run."""
        return True if self["enabled"].value is None else self.flag(self["enabled"])

    def _flag_on(self, root: Root, node: Node) -> bool | None:
        if "{" not in node.text:
            return node.flag
        if not root.knows_target_in(node.text):
            return None
        return Node(self.rendered(node, root), "").flag

    def hooks(self) -> list[Node]:
        """dbt runs the hooks of all layers, not only those of the strongest."""
        hooks = (
            hook
            for layer in self._layers
            for key in HOOKS
            for hook in layer.get(key, NOTHING).items()
        )
        return [hook["sql"] or hook for hook in hooks]


def asks_a_variable(setting: Node) -> bool:
    """Whether a run can change a setting, through `var` or `env_var`."""
    return "{" in setting.text and "var(" in setting.text.replace(" ", "")


def _merge(layers: Iterable[Layer]) -> Layer:
    """For each setting, the last layer that has it wins, even with a null. Some mappings add up."""
    found: Layer = {}
    for layer in layers:
        for key, node in layer.items():
            if key in UPDATED and key in found:
                found[key] = Node(merged(key, found[key].value, node.value), node.path, node.keys)
            else:
                found[key] = node
    return found


def _layer(node: Node, *, has_folders: bool = False) -> Layer:
    """In a project file, any mapping with no `+` is a folder, whatever its name."""
    return {
        str(key).removeprefix("+").strip().replace("-hook", "_hook"): node[key]
        for key, value in node.mapping.items()
        if not (has_folders and isinstance(value, dict) and not str(key).startswith("+"))
    }


def _section(project: Project, name: str) -> Node:
    return project.settings.first(*(("data_tests", "tests") if name == "tests" else (name,)))


def _inherited(root: Root, project: Project, keys: tuple[str, ...]) -> list[Layer]:
    """The layers of a project file along `keys`, which start with the section. Weakest first."""
    node = _section(project, keys[0])
    layers = []
    for depth in range(1, len(keys) + 1):
        if not node.mapping:
            break
        where = (project.folder, *keys[:depth])
        if where not in root.layers:
            root.layers[where] = _layer(node, has_folders=True)
        layers.append(root.layers[where])
        node = node[keys[depth]] if depth < len(keys) else NOTHING
    return layers
