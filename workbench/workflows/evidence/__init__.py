"""What people and judges said about the sample: the input of every analysis."""

from workbench.workflows.evidence.frames import (
    Evidence,
    Judged,
    codes,
    gather_evidence,
    judge_answers,
    sampling,
    with_judge,
)
from workbench.workflows.evidence.stored import (
    judge_names,
    judges_of,
    judges_of_study,
    load_evidence,
    load_judged,
    read_evidence,
    read_judged,
)

__all__ = [
    "Evidence",
    "Judged",
    "codes",
    "gather_evidence",
    "judge_answers",
    "judge_names",
    "judges_of",
    "judges_of_study",
    "load_evidence",
    "load_judged",
    "read_evidence",
    "read_judged",
    "sampling",
    "with_judge",
]
