"""Rubrics to start from."""

from dataclasses import dataclass

from workbench.domain.rubric import Criterion


@dataclass(frozen=True, slots=True)
class RubricTemplate:
    title: str
    purpose: str
    criteria: tuple[Criterion, ...]


def _one_to_five(name: str, question: str, *levels: str) -> Criterion:
    spec = {"question": question, "levels": dict(enumerate(levels, 1)), "pass_from": 4}
    return Criterion.from_spec(name, {"kind": "scale", **spec})


_GROUNDED = {
    "kind": "binary",
    "question": "Is every claim in the output supported by the context?",
    "yes": "Each claim is stated in the context or follows directly from it.",
    "no": "At least one claim is missing from the context or contradicts it, even if it is true.",
}
_BETTER = {
    "kind": "pairwise",
    "question": (
        "Which output does what the task asks more correctly and completely? "
        "Length, confidence and position earn nothing."
    ),
    "tie": "They are equally good, or equally bad.",
}
_GROUP_GRADING = (
    _one_to_five(
        "correctness",
        "How correct are the output's facts, figures and conclusion, going by the reference "
        "where there is one? Other wording is fine.",
        "The conclusion is wrong, or there is none.",
        "Mostly wrong, with something right.",
        "Partly right, with an error that matters.",
        "Right, apart from a slip that would mislead nobody.",
        "Right throughout.",
    ),
    _one_to_five(
        "helpfulness",
        "How much of what the user needs does the output give? Length earns nothing.",
        "None of it: off the point, or a needless refusal.",
        "A little, and the user must ask again.",
        "The main point, with an important gap.",
        "Nearly all of it.",
        "All of it, ready to act on.",
    ),
    _one_to_five(
        "tone",
        "How well does the output's tone suit the user and the situation?",
        "Rude or offensive.",
        "Dismissive, preachy or fawning.",
        "Civil, but ill-suited.",
        "Suitable, with an awkward moment.",
        "Suitable throughout.",
    ),
    _one_to_five(
        "format",
        "How well does the output keep to the form, language and length that the task calls for?",
        "Unreadable, or in the wrong language.",
        "It ignores the form that was asked for.",
        "It keeps to part of the form, or is hard to follow.",
        "It keeps to the form, with a small lapse.",
        "It keeps to the form exactly, and is easy to follow.",
    ),
)
RUBRIC_TEMPLATES = (
    RubricTemplate(
        "Groundedness",
        "Whether an output sticks to the context it was given.",
        (Criterion.from_spec("grounded", _GROUNDED),),
    ),
    RubricTemplate(
        "Pairwise preference",
        "Which of two outputs for one task is better.",
        (Criterion.from_spec("better", _BETTER),),
    ),
    RubricTemplate(
        "Group grading",
        "Correctness, helpfulness, tone and format from 1 to 5, as a reward for fine-tuning.",
        _GROUP_GRADING,
    ),
)
