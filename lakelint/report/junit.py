"""JUnit XML: a suite for each file and a case for each finding."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lakelint.findings import Severity
from lakelint.findings.result import Result
from lakelint.report import View
from lakelint.report.annotations import WAIVED, Annotation, annotations_of
from lakelint.report.paths import from_working_directory
from lakelint.report.terminal import printable
from lakelint.report.wording import comparison, tally


def render(result: Result, view: View) -> str:
    by_file = defaultdict(list)
    for annotation in annotations_of(result, from_working_directory(result.root)):
        by_file[printable(annotation.span.path)].append(annotation)

    suites = Element("testsuites", name="lakelint")
    for path, annotations in sorted(by_file.items()):
        suite = SubElement(suites, "testsuite", name=path)
        for annotation in annotations:
            _add_case(suite, path, annotation, view.fail_on or Severity.ERROR)
    if not by_file:
        # Several CI servers refuse a report that has no test.
        suite = SubElement(suites, "testsuite", name="lakelint")
        case = SubElement(suite, "testcase", name="no findings", classname="lakelint")
        SubElement(case, "system-out").text = f"{tally(result)} {comparison(result)}".rstrip()

    for group in (suites, *suites):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")):
            group.set(total, str(len(list(group.iter(tag)))))
        group.set("errors", "0")
    indent(suites)
    # As ASCII the document is right in whatever encoding it is written.
    body = tostring(suites, encoding="unicode").encode("ascii", "xmlcharrefreplace").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _add_case(suite: Element, path: str, annotation: Annotation, threshold: Severity) -> None:
    span = annotation.span
    name = f"{annotation.rule} at {span.line}:{span.column}: {annotation.message}"
    case = SubElement(suite, "testcase", name=name, classname=path, file=path, line=str(span.line))
    if annotation.rule != WAIVED and annotation.severity.rank <= threshold.rank:
        outcome = SubElement(case, "failure", type=annotation.severity.value)
    else:
        outcome = SubElement(case, "skipped")
    outcome.set("message", annotation.message)
    outcome.text = f"{annotation.place}: {annotation.severity.value} {annotation.text}"
