"""Finds the dbt projects of a tree, and which of them installs which."""

from collections import Counter

from lakelint.documents import Documents, Fault
from lakelint.documents.node import Node
from lakelint.formats.dbt.project import Project, local_packages
from lakelint.formats.dbt.reader import PROJECT_FILE, is_passed_over
from lakelint.tree import Kind


def find_projects(documents: Documents, faults: dict[str, Fault]) -> list[Project]:
    tree = documents.tree
    projects: dict[str, Project] = {}
    resources: set[str] = set()  # The bulk of a project, in which no other is looked for.
    prefixes = [""]
    while prefixes:
        prefix = prefixes.pop()
        entries = tree.entries(folder := prefix[:-1])
        if PROJECT_FILE in entries:
            projects[folder] = Project(folder, documents, faults)
            resources.update(f for listed in projects[folder].folders.values() for f in listed)
        prefixes += [
            f"{prefix}{name}/"
            for name, kind in entries.items()
            if kind is Kind.FOLDER
            and f"{prefix}{name}/" not in resources
            and not (is_passed_over(name) or tree.is_ignored(prefix + name, kind))
        ]
    _link(dict(sorted(projects.items())))
    return [projects[folder] for folder in sorted(projects)]


def _link(projects: dict[str, Project]) -> None:
    names = Counter(project.name for project in projects.values())
    direct = {project: _installed_by(project, projects) for project in projects.values()}
    for project in projects.values():
        if names[project.name] > 1:
            project.key = f"{project.name} in {project.folder or '.'}"
        reached = [project]
        for member in reached:
            reached += [each for each in dict.fromkeys(direct[member]) if each not in reached]
        project.packages = reached[1:]
        for package in project.packages:
            package.installers.append(project)


def _installed_by(project: Project, projects: dict[str, Project]) -> list[Project]:
    files = (Node.of(project.documents[path]) for path in project.package_files)
    folders = (folder for listed in files for folder in local_packages(listed, project.folder))
    return [projects[folder] for folder in folders if folder in projects]
