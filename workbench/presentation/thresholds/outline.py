"""A choice of thresholds as a short document."""

from collections.abc import Iterator, Sequence

from workbench.analysis.thresholds.choice import Choice
from workbench.analysis.thresholds.remedies import Remedies
from workbench.domain.phrases import counted, percent, with_interval
from workbench.domain.policy import Zone
from workbench.presentation.section import Block, Frontier, Paragraph, as_warnings
from workbench.presentation.thresholds.caveats import choice_warnings, evidence_notes
from workbench.presentation.thresholds.promise import best_promise, has_frontier
from workbench.presentation.thresholds.remedies import remedy_blocks
from workbench.presentation.thresholds.rule import consequences
from workbench.presentation.thresholds.saved import standing

_GAP = Paragraph("")


def choice_outline(choice: Choice, remedies: Sequence[Remedies], notice: str) -> Iterator[Block]:
    """The promise and the ways to a better one, then the figures."""
    policy = choice.policy
    yield from (Paragraph(best_promise(choice), "lead"), Paragraph(consequences(choice)))
    yield from as_warnings(choice_warnings(choice))
    if has_frontier(choice.analysis):
        yield Frontier(choice.analysis)
    if remedies:
        yield from (_GAP, *remedy_blocks(remedies))
    yield _GAP
    advised = {each.zone for each in remedies if each.looks_beyond_sample}
    for zone in (Zone.ACCEPT, Zone.REJECT):
        side = policy.side(zone)
        threshold = "none" if side.threshold is None else side.threshold
        reason = "" if side.threshold is None and zone in advised else f" {side.reason}"
        state = f"{standing(side)}." if side.certified else f"not certified.{reason}"
        yield Paragraph(f"{zone.title()} threshold: {threshold}, {state}")
    yield _GAP
    for zone, figures in choice.zones.items():
        unit = "drawn item" if zone in policy.confirmed_zones else "item"
        line = f"{zone.title()}: {counted(figures.n, unit)}"
        if figures.n:
            line += f", {with_interval(figures.share, percent)} of all"
        if figures.n and figures.error_rate:
            errors = counted(figures.errors or 0, "error")
            line += f"; {errors}, {with_interval(figures.error_rate, percent)}"
        yield Paragraph(line)
    yield _GAP
    about = f"{policy.judge}@{policy.version} on {policy.criterion}, by its {policy.basis}."
    for note in filter(None, [about, *evidence_notes(choice.analysis), notice]):
        yield Paragraph(note, "note")
