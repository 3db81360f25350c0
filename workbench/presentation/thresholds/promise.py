"""The best that can be promised today, which is what every medium opens with."""

from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.choice import Choice
from workbench.analysis.thresholds.frontier import frontier, looser_promise
from workbench.domain.phrases import percent
from workbench.domain.policy import Zone
from workbench.presentation.tabulate import FigureTable, tabulate
from workbench.presentation.thresholds.confirmation import attempt_sentence
from workbench.presentation.thresholds.rule import rule
from workbench.presentation.thresholds.wording import exact_percent, terms_for

_LIMITS_LISTED = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
_BAR_WIDTH = 20
PROVISIONAL = " This is provisional, as labelling is unfinished."


def best_promise(choice: Choice) -> str:
    """The rule or, where nothing is certified, a draw's progress or the strictest limit."""
    analysis = choice.analysis
    waiting = [a for zone in analysis.sides if (a := analysis.draw_on(zone)) and a.is_under_way]
    if waiting and len(analysis.uncertified) == len(analysis.sides) and not choice.policy.decides:
        return " ".join(attempt_sentence(attempt, analysis.criterion) for attempt in waiting)
    zone = next((zone for zone in analysis.sides if looser_promise(analysis, zone)), Zone.ACCEPT)
    promise = looser_promise(analysis, zone)
    if promise is None or choice.policy.decides or len(analysis.uncertified) < len(analysis.sides):
        return rule(choice)
    terms = terms_for(zone, analysis.criterion)
    return (
        f"Nothing is certified at a limit of {exact_percent(choice.policy.side(zone).max_error)}. "
        f"The best that can be promised today is to {zone} {percent(promise.share)} of "
        f"{terms.unit}s, with at most {exact_percent(promise.max_error)} of them {terms.wrong}."
    )


def promise_alone(choice: Choice) -> str:
    """For where the choice's warnings are not shown."""
    return best_promise(choice) + PROVISIONAL * (
        choice.policy.decides and choice.policy.provisional
    )


def has_frontier(analysis: Analysis) -> bool:
    return any(point.share for zone in analysis.sides for point in frontier(analysis, zone))


def frontier_table(analysis: Analysis) -> FigureTable:
    """The frontier's chart in characters, for a terminal."""
    shares = {z: {p.max_error: p.share for p in frontier(analysis, z)} for z in analysis.sides}
    firsts = (next((limit for limit in each if each[limit]), 0.5) for each in shares.values())
    rows = [
        {"Error limit": percent(limit)}
        | {f"Share {zone}ed": _bar(shares[zone][limit]) for zone in shares}
        for limit in sorted({*_LIMITS_LISTED, *firsts})
    ]
    return tabulate("frontier", rows, "What each side could decide alone, on today's labels.")


def _bar(share: float) -> str:
    return f"{percent(share):>4} {'#' * round(share * _BAR_WIDTH)}"
