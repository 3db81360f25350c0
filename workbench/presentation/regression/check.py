"""A check as sentences, tables and JSON."""

from collections import Counter
from typing import Any

from pydantic_core import to_jsonable_python

from workbench.analysis.regression.changes import ZonedAnswer
from workbench.analysis.regression.check import Check, ClassTest
from workbench.analysis.regression.classes import ClassKind
from workbench.analysis.regression.recertification import Recertification
from workbench.domain.confidence import count_contradictions
from workbench.domain.phrases import counted, in_words, percent, with_interval
from workbench.domain.policy import Zone
from workbench.domain.regression_set import Result
from workbench.presentation.confidence import contradictions
from workbench.presentation.regression.differences import differences
from workbench.presentation.tabulate import Cell, Number
from workbench.presentation.thresholds.advice import why_barred
from workbench.presentation.thresholds.wording import exact_percent

MAX_CHANGES_LISTED = 50
Rows = list[dict[str, str]]
_CLASS_NAMES = {
    ClassKind.ALL: "All items",
    ClassKind.LABEL: 'Labelled "{}"',
    ClassKind.PASSED: "People passed",
    ClassKind.FAILED: "People failed",
    ClassKind.BAD_NOT_ACCEPTED: "Bad items kept from auto-accept",
    ClassKind.GOOD_NOT_REJECTED: "Good items kept from auto-reject",
    ClassKind.WRONG_WINNER_NOT_ACCEPTED: "Wrong winners kept from auto-accept",
}
_CERTIFIED_THEN_AND_NOW = {
    (True, True): "are still certified",
    (True, False): "are no longer certified",
    (False, True): "were not certified, and now are",
    (False, False): "were not certified, and still are not",
}


def summary(check: Check) -> str:
    if check.many_are_missing:
        others = Counter(c.direction for c in check.changed if not c.lost_its_verdict)
        return (
            f"{check.result.capitalize()}: {_missing(check)} Of the verdicts that it gave, "
            f"{others['worse']:,} got worse and {others['better']:,} better. "
            "Get the missing ones, and check again."
        )
    if check.fails_by_certificate and check.result_of_tests is not Result.FAIL:
        lost = (certificate_sentence(each) for each in check.certificates if each.is_lost)
        return f"Fail: a certificate is lost. {' '.join(lost)}"
    deciding = [test for test in check.tests if test.result is check.result]
    if check.result is Result.FAIL:
        worst = max(deciding, key=lambda test: test.before - test.after)
        return f"Fail: the judge got worse. {class_sentence(worst)}"
    if check.result is Result.INCONCLUSIVE:
        widest = max(deciding, key=lambda test: test.drop.upper)
        said = (
            f"Inconclusive: no drop is proven, but one of {percent(widest.drop.upper)} cannot be "
            f"ruled out. {class_sentence(widest)} "
            "Read the changed items, or label more and freeze again."
        )
    elif changed := len({change.item_id for change in check.changed}):
        said = f"Pass: {counted(changed, 'item')} changed, and a drop that matters is ruled out."
    else:
        said = "Pass: no item changed."
    if any(each.before.certified and not each.certified for each in check.certificates):
        said += " But the frozen thresholds are no longer certified: choose them again."
    return said


def _missing(check: Check) -> str:
    counts = (
        f'{n:,} of {counted(check.labelled[name], "item")} on "{name}"'
        for name, n in check.missing.items()
    )
    return f"verdicts are missing or unusable for {in_words(counts)}, which counts as wrong."


def compared(check: Check) -> str:
    return f"Checked {check.candidate.reference} against {check.frozen.baseline.reference}."


def class_name(test: ClassTest) -> str:
    return _CLASS_NAMES[test.item_class.kind].format(test.item_class.label)


def class_sentence(test: ClassTest) -> str:
    return (
        f"{class_name(test)} ({test.criterion}): right on {percent(test.after)} of "
        f"{counted(test.drop.n, 'item')}, against {percent(test.before)} before; "
        f"{test.drop.worse:,} got worse and {test.drop.better:,} better."
    )


def findings(check: Check) -> list[str]:
    """What a reader should know besides the result."""
    changed = differences(check.frozen.baseline, check.candidate)
    return [*changed, *map(certificate_sentence, check.certificates), *_notes(check)]


def certificate_sentence(found: Recertification) -> str:
    before, now = found.before, found.now
    state = _CERTIFIED_THEN_AND_NOW[before.certified or found.is_lost, found.certified]
    if found.certified and before.refuted_zones:
        state = "hold on this set's labels, but audits of new outputs had raised a breach"
    said = [f'The frozen thresholds on "{before.criterion}" {state}.']
    if now is None or found.analysis is None:
        said.append(f"They apply to a {before.basis}, which these verdicts do not give.")
    elif any(not now.side(zone).certified for zone in before.confirmed_zones):
        said.append(
            "A confirmation draw proved them for the frozen judge alone. This one answers "
            "otherwise, so it needs a draw of its own."
        )
    elif any(not now.side(zone).certified for zone in before.audited_zones):
        said.append(
            "Audits proved them for the frozen judge alone. This one answers otherwise, so it "
            "needs a trial of its own."
        )
    elif not found.certified and (barred := why_barred(found.analysis)):
        said.append(barred)
    else:
        said += [
            f"It would {zone} {counted(side.n, 'item')} with {counted(side.errors, 'error')}, "
            f"against {before.side(zone).n:,} with {before.side(zone).errors:,} before. "
            f"The limit is {exact_percent(side.max_error)}."
            for zone in (Zone.ACCEPT, Zone.REJECT)
            if (side := now.side(zone)).threshold is not None and not side.certified
        ]
    return " ".join(said)


def _notes(check: Check) -> list[str]:
    best, worst = (pick(check.tests, key=lambda test: test.detectable) for pick in (min, max))
    sensitivity = (
        f"This set can detect a drop of about {percent(best.detectable)} at best "
        f"({class_name(best)}), and {percent(worst.detectable)} at worst ({class_name(worst)}, "
        f"{counted(worst.drop.n, 'item')}). Smaller drops will often go unnoticed."
    )
    stability = (
        f'Asked twice about "{name}", the judge changes its own answer '
        f"{with_interval(flips, percent)} of the time."
        for name, flips in check.flip_rates.items()
    )
    few = f"Its {_missing(check)}" if check.missing and not check.many_are_missing else ""
    opposed = count_contradictions(check.candidate.verdicts, check.candidate.rubric)
    doubt = contradictions(opposed, f"by {check.candidate.name}") if opposed else ""
    return [note for note in (check.frozen.notice, doubt, few, sensitivity, *stability) if note]


def class_rows(check: Check) -> list[dict[str, Cell]]:
    return [
        {
            "Criterion": test.criterion,
            "Class": class_name(test),
            "Result": test.result.value,
            "Items": Number(test.drop.n),
            "Right before": Number(test.before, percent),
            "Right now": Number(test.after, percent),
            "Worse": Number(test.drop.worse),
            "Better": Number(test.drop.better),
            "Drop at most": Number(max(test.drop.upper, 0), percent),
            "Can detect": Number(test.detectable, percent),
        }
        for test in check.tests
    ]


def change_rows(check: Check) -> Rows:
    return [
        {
            "Item": change.item_id,
            "Criterion": change.criterion,
            "People": change.consensus or "disputed",
            "Before": _answer(change.before),
            "Now": _answer(change.after),
            "Change": change.direction,
        }
        for change in check.changed
    ]


def _answer(answer: ZonedAnswer) -> str:
    outcome = {True: "passes", False: "fails", None: "a score"}[answer.passed]
    said = (answer.label or outcome) if answer.status == "ok" else answer.status
    return f"{said} ({answer.zone})" if answer.zone else said


def changes_title(check: Check) -> str:
    title = counted(len(check.changed), "change")
    if len(check.changed) <= MAX_CHANGES_LISTED:
        return title
    return f"{title}: the first {MAX_CHANGES_LISTED}, worst first. The JSON has them all."


def check_lines(check: Check) -> list[str]:
    """For a terminal."""
    lines = [summary(check), compared(check), "", *findings(check), ""]
    lines += [f"{test.result:<13}{class_sentence(test)}" for test in check.tests]
    if check.changed:
        lines += ["", changes_title(check)]
    change = "{Change:<13}{Item} ({Criterion}): {Before} -> {Now}; people: {People}"
    return [*lines, *map(change.format_map, change_rows(check)[:MAX_CHANGES_LISTED])]


def check_json(check: Check) -> dict[str, Any]:
    """These keys are a public promise: add to them, and keep them."""
    tests = [
        {"name": class_name(test), "after": test.after, "upper_bound": test.drop.upper}
        | to_jsonable_python(test, include={"criterion", "result", "before", "detectable"})
        | to_jsonable_python(test.drop, include={"n", "worse", "better", "p_value"})
        for test in check.tests
    ]
    certificates = [
        {
            "criterion": each.before.criterion,
            "was_certified": each.before.certified,
            "certified": each.certified,
            "lost": each.is_lost,
            "sentence": certificate_sentence(each),
        }
        for each in check.certificates
    ]
    return to_jsonable_python(
        {
            "result": check.result,
            "summary": summary(check),
            "judge": check.candidate.reference,
            "baseline": check.frozen.baseline.reference,
            "differences": differences(check.frozen.baseline, check.candidate),
            "missing": check.missing,
            "tests": tests,
            "certificates": certificates,
            "notes": _notes(check),
            "changed": check.changed,
        }
    )
