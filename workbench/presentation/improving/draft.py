"""What a draft will cost, and what came of it."""

from collections import Counter
from collections.abc import Iterator

from workbench.domain.improving import CriterionDraft, Draft, DraftForecast, Ending, Fate, RuleTrial
from workbench.domain.phrases import counted, in_words
from workbench.presentation.judging import describe_usage, dollars

_ENDINGS = {
    Ending.NO_MISTAKES: "There was no mistake to learn from.",
    Ending.NONE_TO_TEST_ON: "No mistake was left to test a guideline on, so none was written.",
    Ending.ALL_RIGHT: "It stopped once no mistake was left to learn from or to test on.",
    Ending.NO_RULES: "The advisor's replies held no new guideline. Try a stronger model.",
}


def describe_cost(ahead: DraftForecast) -> str:
    source = f"The draft learns from {counted(ahead.items, 'labelled item')}."
    if not ahead.judge_calls + ahead.advisor_calls:
        return f"{source} It makes no calls."
    price = "price unknown" if ahead.cost is None else f"roughly {dollars(ahead.cost)}"
    calls = f"{counted(ahead.judge_calls, 'call')} to the judge ({price})"
    if ahead.advisor_calls:
        calls += f" and {ahead.advisor_calls:,} to the advisor"
    cap = counted(ahead.max_calls, "call") + (f" or ${ahead.max_cost:g}" if ahead.max_cost else "")
    return (
        f"{source} It takes at most {calls}, less what earlier drafts have paid for. With any "
        f"retries, it is capped at {cap}."
    )


def cautions(ahead: DraftForecast) -> Iterator[str]:
    if not ahead.has_held_out:
        yield "Nothing is held out, so no labels will be left to prove the new version on."
    if ahead.sharing:
        yield (
            f"Left out: {counted(ahead.sharing, 'open item')} whose prompt a held-out item shares. "
            "Group the outputs by prompt before you hold out a part, and none is lost."
        )
    if ahead.lacks_advisor:
        yield "This judge cannot write guidelines. Without a chat advisor, it gets examples alone."


def summary(part: CriterionDraft) -> str:
    kept = sum(trial.fate is Fate.KEPT for trial in part.trials)
    copied = sum(trial.fate is Fate.COPIED for trial in part.trials)
    sentences = [
        f'On "{part.criterion}" the judge was wrong on {part.mistakes:,} of '
        f"{counted(part.items, 'item')}{', not counting its examples' * bool(part.earlier)}.",
        _examples(part),
        f"It keeps {kept} of the advisor's {counted(len(part.trials), 'guideline')}."
        * bool(part.trials),
        f"Dropped for copying an item's text: {copied}." * bool(copied),
        _ENDINGS.get(part.ending, ""),
    ]
    return " ".join(filter(None, sentences))


def _examples(part: CriterionDraft) -> str:
    """It leads with the total, which is what the lead sees listed."""
    if not part.added:
        return "The draft adds no example."
    labels = in_words(f'{n} "{label}"' for label, n in Counter(part.added).items())
    total = f"The draft has {counted(part.earlier + len(part.added), 'example')}"
    if not part.earlier:
        return f"{total} ({labels})."
    return f"{total}: {part.earlier:,} from before, and {len(part.added):,} new ({labels})."


def evidence_for(trial: RuleTrial) -> str:
    if trial.fate is Fate.COPIED:
        return "Dropped: it copies an item's text."
    return (
        f"{'Kept' if trial.fate is Fate.KEPT else 'Dropped'}: it fixed {trial.fixed:,} and broke "
        f"{trial.broken:,} of {counted(trial.n, 'item')} that the advisor never read."
    )


def closing(draft: Draft) -> Iterator[str]:
    if draft.dropped:
        yield f"Removed, as held out: {counted(draft.dropped, 'example')} that the judge had."
    if draft.usage.calls:
        yield f"Drafting took {describe_usage(draft.usage)}."
