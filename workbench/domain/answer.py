"""A judge's one answer on an item, out of all the verdicts that it gave there."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from workbench.domain.rubric import Criterion, Kind
from workbench.domain.verdict import Status, Verdict


class Basis(StrEnum):
    """What a pass value is made from, best first."""

    PROBABILITY = "probability"
    LEVEL = "level"
    SCORE = "score"
    LABEL = "label"


class Answer(NamedTuple):
    """The fields mean what they do in a verdict, and all are None unless the status is ok."""

    status: Status
    label: str | None = None
    probability: float | None = None
    level: float | None = None
    score: float | None = None


def answer_of(verdicts: Sequence[Verdict], criterion: Criterion) -> Answer:
    """The answer given by one or more verdicts of one judge on one item."""
    said = [(v.order, Answer(v.status, v.label, v.probability, v.level, v.score)) for v in verdicts]
    return combine(said, criterion)


def combine(said: Sequence[tuple[str | None, Answer]], criterion: Criterion) -> Answer:
    """Merge what a judge said on one item, each with the order in which it saw the pair.

    Repeats that failed are passed over; the rest vote on the label and average their numbers.
    A pair needs an answer in every order tried, and is a tie unless they name the same winner.
    """
    if len(said) == 1:
        return _completed(said[0][1], criterion)
    by_order: dict[str | None, list[Answer]] = {}
    for order, answer in said:
        by_order.setdefault(order, []).append(_completed(answer, criterion))
    orders = [_across_repeats(repeats, criterion) for repeats in by_order.values()]
    for answer in orders:
        if answer.status is not Status.OK:
            return answer
    labels = {answer.label for answer in orders}
    if len(labels) > 1 and criterion.kind is not Kind.PAIRWISE:
        return _across_repeats(orders, criterion)
    return _averaged(orders, labels.pop() if len(labels) == 1 else "tie")


def basis_of(answer: Answer, criterion: Criterion) -> Basis | None:
    """The best thing that the answer offers to put a threshold on."""
    return next((b for b in Basis if pass_value(answer, criterion, b) is not None), None)


def pass_value(answer: Answer, criterion: Criterion, basis: Basis) -> float | None:
    """The number that thresholds apply to, or None where the answer has none on this basis.

    For a pair it is the judge's confidence in its winner, and 0 for a tie, which has no winner.
    """
    if criterion.kind is Kind.PAIRWISE:
        return _confidence(answer, basis)
    if basis is Basis.PROBABILITY:
        if answer.probability is not None and criterion.kind is Kind.BINARY:
            yes_passes = "yes" in criterion.passing
            return answer.probability if yes_passes else _complement(answer.probability)
        return answer.probability
    if basis is Basis.LEVEL:
        return answer.level
    if basis is Basis.SCORE:
        return answer.score
    if answer.label is None or not criterion.passing:
        return None
    return float(answer.label in criterion.passing)


def passes(answer: Answer, criterion: Criterion) -> bool | None:
    """Whether the judge itself passed the item, before any threshold. A score cannot say."""
    if not criterion.passing:
        return None
    if answer.label is not None:
        return answer.label in criterion.passing
    return None if answer.probability is None else answer.probability >= 0.5


def _confidence(answer: Answer, basis: Basis) -> float | None:
    if answer.label is None:
        return None
    if basis is Basis.LABEL:
        return float(answer.label != "tie")
    if basis is not Basis.PROBABILITY or answer.probability is None:
        return None
    return {"a": answer.probability, "b": _complement(answer.probability), "tie": 0.0}[answer.label]


def _complement(probability: float) -> float:
    # In floating point 1 - 0.07 falls short of 0.93, and would miss a threshold set there.
    return round(1 - probability, 15)


def _completed(answer: Answer, criterion: Criterion) -> Answer:
    if answer.status is not Status.OK:
        return Answer(answer.status)
    if answer.label is not None:
        return answer
    if answer.probability is None and answer.level is None and answer.score is None:
        return Answer(Status.ERROR)
    return Answer(Status.OK, _implied_label(answer, criterion), *answer[2:])


def _implied_label(answer: Answer, criterion: Criterion) -> str | None:
    probability, level = answer.probability, answer.level
    if criterion.kind is Kind.BINARY and probability is not None:
        return "yes" if probability >= 0.5 else "no"
    if criterion.kind is Kind.PAIRWISE and probability is not None:
        return "tie" if probability == 0.5 else "a" if probability > 0.5 else "b"
    if criterion.kind is Kind.SCALE and level is not None:
        # Half way goes up, as a probability of 0.5 does.
        return str(min(reversed(criterion.levels), key=lambda declared: abs(declared - level)))
    return None


def _across_repeats(repeats: Sequence[Answer], criterion: Criterion) -> Answer:
    usable = [answer for answer in repeats if answer.status is Status.OK]
    if len(usable) <= 1:
        return (usable or repeats)[0]
    votes = Counter(answer.label for answer in usable if answer.label is not None).most_common(2)
    if len(votes) == 1 or (votes and votes[0][1] > votes[1][1]):
        return _averaged(usable, votes[0][0])
    merged = _averaged(usable, None)
    label = _implied_label(merged, criterion)
    if votes and label is None:
        label = _split_vote(usable, criterion)
        if label is None and basis_of(merged, criterion) is None:
            return Answer(Status.ABSTAINED)
    return merged._replace(label=label)


def _split_vote(usable: Sequence[Answer], criterion: Criterion) -> str | None:
    if criterion.kind is Kind.PAIRWISE:
        return "tie"
    if criterion.kind is Kind.SCALE:
        level = _mean(int(answer.label) for answer in usable if answer.label is not None)
        return _implied_label(Answer(Status.OK, level=level), criterion)
    return None


def _averaged(answers: Sequence[Answer], label: str | None) -> Answer:
    return Answer(
        Status.OK,
        label,
        _mean(answer.probability for answer in answers),
        _mean(answer.level for answer in answers),
        _mean(answer.score for answer in answers),
    )


def _mean(values: Iterable[float | None]) -> float | None:
    given = [value for value in values if value is not None]
    if not given:
        return None
    # Equal repeats must give back the very same number, or they would miss their own threshold.
    return given[0] if len(set(given)) == 1 else sum(given) / len(given)
