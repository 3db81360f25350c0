"""A check as tables, JUnit XML and Markdown."""

import re
from xml.etree import ElementTree

from workbench.domain.phrases import counted, percent
from workbench.domain.regression_set import Result
from workbench.workflows.regression.check import Check

MAX_CHANGES_LISTED = 50
Rows = list[dict[str, str]]
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(r"[\\`*_{}\[\]<>#|$~&@!]|:(?=\S)|(?<=www)\.")
_JUNIT_TAGS = {Result.FAIL: "failure", Result.INCONCLUSIVE: "skipped"}


def class_rows(check: Check) -> Rows:
    return [
        {
            "Criterion": test.criterion,
            "Class": test.name,
            "Result": test.result.value,
            "Items": f"{test.n:,}",
            "Right before": percent(test.before),
            "Right now": percent(test.after),
            "Worse": f"{test.worse:,}",
            "Better": f"{test.better:,}",
            "Drop at most": percent(max(test.upper_bound, 0)),
            "Can detect": percent(test.detectable),
        }
        for test in check.tests
    ]


def change_rows(check: Check) -> Rows:
    return [
        {
            "Item": change.item_id,
            "Criterion": change.criterion,
            "People": change.consensus or "disputed",
            "Before": str(change.before),
            "Now": str(change.after),
            "Change": change.direction,
        }
        for change in check.changed
    ]


def findings(check: Check) -> list[str]:
    """What a reader should know besides the result."""
    return [*check.differences, *(each.sentence for each in check.certificates), *check.notes]


def changes_title(check: Check) -> str:
    title = counted(len(check.changed), "change")
    if len(check.changed) <= MAX_CHANGES_LISTED:
        return title
    return f"{title}: the first {MAX_CHANGES_LISTED}, worst first. The JSON has them all."


def to_markdown(check: Check) -> str:
    blocks = [
        f"## Judge check: {check.result}",
        _escaped(f"{check.summary} Checked {check.judge} against {check.baseline}."),
        "\n".join(f"- {_escaped(line)}" for line in findings(check)),
        _markdown_table(class_rows(check)),
    ]
    if check.changed:
        blocks += [changes_title(check), _markdown_table(change_rows(check)[:MAX_CHANGES_LISTED])]
    return "\n\n".join(blocks) + "\n"


def error_as_markdown(message: str) -> str:
    return f"## Judge check: error\n\n{_escaped(message)}\n"


def to_junit(check: Check) -> bytes:
    """One test case for each class. An inconclusive one is skipped."""
    cases = []
    for test in check.tests:
        case = _element("testcase", classname=test.criterion, name=test.name)
        if test.result in _JUNIT_TAGS:
            case.append(_element(_JUNIT_TAGS[test.result], message=test.sentence))
        cases.append(case)
    changed = (", ".join(row.values()) for row in change_rows(check))
    return _suite(cases, "\n".join([check.summary, *findings(check), *changed]))


def error_as_junit(message: str) -> bytes:
    case = _element("testcase", classname="workbench", name="check")
    case.append(_element("error", message=message))
    return _suite([case], message)


def _suite(cases: list[ElementTree.Element], output: str) -> bytes:
    totals = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = {name: str(sum(len(c.findall(tag)) for c in cases)) for name, tag in totals.items()}
    suite = _element("testsuite", name="workbench check", tests=str(len(cases)), **counts)
    suite.extend(cases)
    ElementTree.SubElement(suite, "system-out").text = _NOT_XML.sub(" ", output)
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _element(tag: str, /, **attributes: str) -> ElementTree.Element:
    return ElementTree.Element(tag, {name: _NOT_XML.sub(" ", v) for name, v in attributes.items()})


def _markdown_table(rows: Rows) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(map(_escaped, row.values()) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.splitlines()))
