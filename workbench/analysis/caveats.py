"""The ways in which the evidence is weaker than it looks."""

from collections import Counter
from enum import StrEnum, auto
from typing import NamedTuple

from workbench.analysis.evidence import Evidence, Judged
from workbench.analysis.people import People
from workbench.domain.confidence import contradictions_on
from workbench.domain.label import CORRECTION
from workbench.domain.verdict import Status


class Weakness(StrEnum):
    PEOPLE_DISAGREE = auto()
    LONE_LABELS = auto()
    DISPUTED = auto()
    NOT_BLIND = auto()
    NOT_KNOWN_BLIND = auto()
    CORRECTED = auto()
    OPEN_PART = auto()
    BOTH_PARTS = auto()
    HAND_PICKED = auto()
    WEIGHTED = auto()
    UNIFORM_SAMPLE = auto()
    UNLABELLED = auto()
    OUTSIDE_SAMPLE = auto()
    EXCLUDED = auto()
    EXCLUDED_AFTER_VERDICTS = auto()
    LABELS_LACKED_TEXT = auto()
    TUNED = auto()
    SEVERAL_MODELS = auto()
    MISSING_VERDICTS = auto()
    CONTRADICTIONS = auto()


class Caveat(NamedTuple):
    code: Weakness
    n: int
    """How many items, labels or versions it concerns. With none, it does not apply."""
    of: int = 0
    serious: bool = False
    """Whether it can overturn a conclusion, as opposed to saying what was counted."""


def evidence_caveats(evidence: Evidence, people: People) -> list[Caveat]:
    """What holds for every judge on the criterion. Poor agreement between people comes first."""
    answers = evidence.labels[evidence.labels["label"].notna()]
    # Settling a dispute means seeing the others' labels, so that is no fault in itself.
    voted_on = answers["item_id"].isin(answers.loc[~answers["final"], "item_id"])
    answers = answers[~(answers["final"] & voted_on) & answers["source"].ne(CORRECTION)]
    in_view = answers["blind"].eq(False).fillna(False).astype(bool)
    unknown = ~in_view & (answers["blind"].isna() | answers["source"].eq("lead"))
    design = Weakness.WEIGHTED if evidence.is_weighted else Weakness.UNIFORM_SAMPLE
    found = [
        Caveat(Weakness.PEOPLE_DISAGREE, people.poor, serious=True),
        Caveat(
            Weakness.LONE_LABELS, people.lone, people.labelled, 2 * people.lone > people.labelled
        ),
        Caveat(Weakness.DISPUTED, people.disputed),
        Caveat(Weakness.NOT_BLIND, int(in_view.sum()), len(answers), serious=True),
        Caveat(Weakness.NOT_KNOWN_BLIND, int(unknown.sum()), len(answers)),
        Caveat(Weakness.CORRECTED, len(evidence.corrected), serious=True),
        Caveat(Weakness.OPEN_PART, evidence.hidden, len(evidence.items) + evidence.hidden),
        Caveat(Weakness.BOTH_PARTS, evidence.held_out, len(evidence.items)),
        Caveat(Weakness.HAND_PICKED, evidence.hand_picked, serious=True),
        Caveat(design, not evidence.hand_picked),
        Caveat(Weakness.UNLABELLED, people.labelled and people.unlabelled),
        Caveat(Weakness.OUTSIDE_SAMPLE, evidence.outside_sample),
        Caveat(Weakness.EXCLUDED, evidence.edits.excluded),
        Caveat(
            Weakness.EXCLUDED_AFTER_VERDICTS, evidence.edits.excluded_after_verdicts, serious=True
        ),
        Caveat(Weakness.LABELS_LACKED_TEXT, evidence.edits.labels_lacking_text, serious=True),
    ]
    return sorted((caveat for caveat in found if caveat.n), key=lambda caveat: not caveat.serious)


def judge_caveats(judged: Judged, versions_tried: int) -> list[Caveat]:
    """`versions_tried` counts the versions of this judge that have answered the criterion."""
    verdicts = judged.verdicts
    is_usable = verdicts["status"].array == Status.OK.value
    models = len(verdicts["model"].array[is_usable].dropna().unique())
    missing, labelled = sum(missing_verdicts(judged).values()), int(judged.items["labelled"].sum())
    labels, chances = verdicts["label"].array, verdicts["probability"].array
    has_both = ~labels.isna() & ~chances.isna()
    both = zip(labels[has_both].tolist(), chances[has_both].tolist(), strict=True)
    found = [
        Caveat(Weakness.CONTRADICTIONS, contradictions_on(judged.criterion, both), serious=True),
        Caveat(Weakness.TUNED, versions_tried * (versions_tried > 1), serious=True),
        Caveat(Weakness.SEVERAL_MODELS, models * (models > 1)),
        Caveat(Weakness.MISSING_VERDICTS, missing, labelled, missing > labelled / 10),
    ]
    return [caveat for caveat in found if caveat.n]


def missing_verdicts(judged: Judged) -> dict[str, int]:
    """The labelled items that have no usable verdict, by status."""
    is_missing = judged.items["labelled"].to_numpy() & ~judged.has_status(Status.OK)
    return dict(Counter(judged.items["status"].array[is_missing].tolist()).most_common())
