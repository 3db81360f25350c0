"""What a System One answer means, whether it comes from a server or from a file."""

from collections.abc import Sequence
from typing import Any

from workbench.domain.distribution import weighed
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.verdict import Status

# Servers round each probability, so the sum is only close to 1.
_SUM_TOLERANCE = 0.1


def question_type(criterion: Criterion) -> str:
    return {Kind.BINARY: "noul", Kind.SCALE: "score"}.get(criterion.kind, "choice")


def read_typed_answer(criterion: Criterion, given: Any) -> dict[str, Any]:
    """The fields of a verdict. An answer that cannot be used gives a status and the reason."""
    if not isinstance(given, dict):
        return {"status": Status.ERROR, "rationale": "The reply holds no answer to this question."}
    if given.get("type") == "refusal":
        return {"status": Status.REFUSED, "rationale": "The model declined to answer."}
    try:
        return _answer(criterion, given)
    except ValueError as error:
        return {"status": Status.ERROR, "rationale": str(error), "details": {"reply": str(given)}}


def _answer(criterion: Criterion, given: dict[str, Any]) -> dict[str, Any]:
    expected = question_type(criterion)
    if given.get("type", expected) != expected or expected not in given:
        raise ValueError(f"The answer is not the {expected} that was asked for.")
    if criterion.kind is Kind.BINARY:
        probability = _number(given["noul"], 1, "probability")
        return {"label": "yes" if probability >= 0.5 else "no", "probability": probability}
    if criterion.kind is Kind.SCALE:
        positions = [str(position) for position in range(len(criterion.labels))]
        level = _level(criterion.levels, _number(given["score"], len(positions) - 1, "score"))
        return _distribution(criterion, positions, given) | {"level": level}
    if given["choice"] not in criterion.labels:
        raise ValueError("The choice is not one of the options.")
    return _distribution(criterion, criterion.labels, given) | {"label": given["choice"]}


def _level(levels: Sequence[int], score: float) -> float:
    """From the wire's 0-based position to the criterion's own scale, which may have gaps."""
    below = min(int(score), len(levels) - 2)
    return levels[below] + (score - below) * (levels[below + 1] - levels[below])


def _distribution(criterion: Criterion, keys: Sequence[str], given: Any) -> dict[str, Any]:
    stated = given.get("probabilities")
    if not stated:
        return {}
    if not isinstance(stated, dict) or not set(stated) <= set(keys):
        raise ValueError("The probabilities are not for the answers offered.")
    weights = [_number(stated.get(key, 0), 1, "probability") for key in keys]
    if abs(sum(weights) - 1) > _SUM_TOLERANCE:
        raise ValueError("The probabilities do not add up to 1.")
    return weighed(criterion, dict(zip(criterion.labels, weights, strict=True)))


def _number(value: Any, highest: int, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= highest:
        raise ValueError(f"The {what} is not a number from 0 to {highest}.")
    return float(value)
