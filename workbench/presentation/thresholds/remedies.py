"""The ways to meet a limit, in words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.analysis.thresholds.remedies import Remedies, Remedy, Way
from workbench.domain.phrases import counted, in_words, percent
from workbench.presentation.section import Json, Paragraph, as_json
from workbench.presentation.thresholds.advice import about
from workbench.presentation.thresholds.wording import exact_percent, terms_for

_ROUGH = " That forecast is rough until they are combined."


class WordedRemedy(NamedTuple):
    action: str
    """Short enough for a button, and with none of the user's text."""
    outcome: str
    """What it would gain, and what it costs."""


def remedies_title(found: Remedies) -> str:
    limit = exact_percent(found.analysis.limits.on(found.zone))
    if found.needs_better_judge:
        return f"To {found.zone} within {limit}, only a better judge will do"
    return f"Ways to {found.zone} within {limit}, best first"


def is_in_the_sample(remedy: Remedy, found: Remedies) -> bool:
    """Whether the sample already holds the unlabelled items that the remedy needs."""
    return found.analysis.sample - len(found.analysis.items) >= remedy.labels


def worded(remedy: Remedy, found: Remedies) -> WordedRemedy:
    analysis, zone = found.analysis, found.zone
    unit, limit = terms_for(zone, analysis.criterion).unit, exact_percent(remedy.max_error)
    share, labels = f"{percent(remedy.share or 0)} of {unit}s", counted(remedy.labels, unit)
    chance = percent(min(remedy.chance or 0, 0.99))
    odds = f"a chance of about {chance} to {zone} about {share}"
    names = in_words(judge.name for judge in remedy.judges)
    match remedy.way:
        case Way.FINISH_RUN:
            return WordedRemedy(
                "Finish the run" if analysis.judge.definition else "Import the other verdicts",
                f"The judge has no verdict on {counted(remedy.verdicts, f'labelled {unit}')}. "
                "Until it has, the figures understate what it can do.",
            )
        case Way.SETTLE:
            return WordedRemedy(
                "Settle the disputes",
                f"Settle {labels}. If they go the judge's way, it could {zone} {share}.",
            )
        case Way.COMBINE | Way.USE_FITTED:
            is_made = remedy.way is Way.USE_FITTED
            return WordedRemedy(
                "Use the fitted judge" if is_made else "Combine the judges",
                (f"With {names}, " if is_made else f"With {names} fitted together, ")
                + (
                    f"{remedy.labels:,} more labelled {unit}s have {odds}." + _ROUGH * (not is_made)
                    if remedy.labels
                    else f"today's labels are enough to {zone} {share}."
                ),
            )
        case Way.CONFIRM:
            run = f" The judge must first answer about {counted(remedy.verdicts, unit)}."
            return WordedRemedy(
                f"Confirm with {remedy.labels:,} items",
                f"People label {labels} of which the judge is surest, for {odds}."
                + run * bool(remedy.verdicts),
            )
        case Way.MORE_LABELS:
            more = f"{about(remedy.labels):,} more labelled {unit}s"
            need = (
                f"About {more} have {odds}." if remedy.share else f"It takes {more} at the least."
            )
            if is_in_the_sample(remedy, found):
                return WordedRemedy("Label more of the sample", need)
            return WordedRemedy(
                f"Add more {unit}s",
                f"{need} With a pool of unlabelled {unit}s to draw from, it would take fewer.",
            )
        case Way.LOOSEN:
            return WordedRemedy(
                f"Use {limit} as the {zone} limit",
                f"Today's labels are enough to {zone} {share}, if up to {limit} may be wrong.",
            )


def remedy_blocks(sides: Sequence[Remedies]) -> Iterator[Paragraph]:
    for found in sides:
        yield Paragraph(remedies_title(found) + ("." if found.needs_better_judge else ":"))
        for place, remedy in enumerate(found.ways, 1):
            action, outcome = worded(remedy, found)
            yield Paragraph(f"{place}. {action}. {outcome}")


def remedies_json(sides: Sequence[Remedies]) -> list[Json]:
    return [
        {
            "judge": found.analysis.judge.name,
            "side": found.zone,
            "needs_better_judge": found.needs_better_judge,
            "ways": [
                as_json(remedy, without=["judges"], **worded(remedy, found)._asdict())
                | {"judges": [judge.reference for judge in remedy.judges]}
                for remedy in found.ways
            ],
        }
        for found in sides
    ]
