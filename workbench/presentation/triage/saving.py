"""The calls that a batch did not need, and what it cost."""

from workbench.analysis.triage.saving import Saving
from workbench.domain.judge import split_reference
from workbench.domain.phrases import in_words, percent
from workbench.presentation.judging import dollars


def saving_sentence(saving: Saving) -> str:
    return " ".join(filter(None, [_calls(saving), _cost(saving)]))


def _calls(saving: Saving) -> str:
    parts = [
        f"{split_reference(reference)[0]} for {percent(count / saving.outputs)} of outputs "
        f"({count:,} of {saving.outputs:,})"
        for reference, count in saving.spared.items()
        if count
    ]
    if not parts:
        needed = "Every output needed all of the judges that this one combines."
        return needed * (len(saving.spared) > 1)
    # True also of a batch that came with all of its verdicts, where nothing was asked.
    return f"No answer could have changed the decision, so none was needed from {in_words(parts)}."


def _cost(saving: Saving) -> str:
    if saving.cost is None or saving.full_cost is None:
        return "The cost for 1,000 outputs is unknown: one of its judges has no recorded price."
    if not saving.full_cost:
        return "Its inputs cost nothing to ask."
    full = f", against {dollars(saving.full_cost)} for asking every input"
    return (
        f"1,000 such outputs cost {dollars(saving.cost)}{full * (saving.cost < saving.full_cost)}."
    )
