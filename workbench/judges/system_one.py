"""The typed judge: it answers `noul`, `score` and `choice` questions with probabilities."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field

from workbench.domain.rubric import Criterion, Kind
from workbench.domain.verdict import Slot, Status, Verdict
from workbench.judges.case import Case, no_answer, weighed
from workbench.judges.failures import NoVerdictError
from workbench.judges.hosts import OWN_SYSTEM_ONE_HOST, SYSTEM_ONE_HOSTS
from workbench.judges.material import Material, Parts, fitted, parts_of
from workbench.judges.served import ServedJudge, answering_model
from workbench.judges.transport import Connection, wire_json

_UNWRITTEN = {
    Kind.BINARY: {"yes": "Yes", "no": "No"},
    Kind.PAIRWISE: {"a": "`output_a`", "b": "`output_b`", "tie": "Neither more than the other"},
}
# Servers round each probability, so the sum is only close to 1.
_SUM_TOLERANCE = 0.1


class SystemOneJudge(ServedJudge):
    max_questions: int | None = Field(None, ge=1)

    presets = SYSTEM_ONE_HOSTS
    own_host = OWN_SYSTEM_ONE_HOST
    path = "/v1/systemone"
    # The model answers each question on its own, however they are shared among requests.
    unversioned = ServedJudge.unversioned | {"max_questions"}

    def other_inputs(self) -> object:
        return _UNWRITTEN

    def split(self, case: Case, saved: Container[Slot]) -> Iterator[Case]:
        """As few requests as the host's limits allow, for the criteria not yet answered."""
        most = self.max_questions or self.service.max_questions or len(case.criteria)
        parts = parts_of(case.item, with_reference=self.show_reference)
        batch: list[Criterion] = []
        for criterion, slot in zip(case.criteria, case.slots(), strict=True):
            if slot in saved:
                continue
            if batch and (len(batch) == most or not self._request_fits(parts, [*batch, criterion])):
                yield replace(case, criteria=tuple(batch))
                batch = []
            batch.append(criterion)
        yield replace(case, criteria=tuple(batch))

    def calls_for(self, case: Case) -> int:
        try:
            self._material(case)
        except NoVerdictError:
            return 0
        return 1

    async def answer(self, case: Case, connection: Connection) -> list[Verdict]:
        material = self._material(case)
        reply = await connection.post(self._request(material.parts, case.criteria))
        answers = reply.get("answers")
        verdicts = []
        for criterion in case.criteria:
            given = answers.get(criterion.name) if isinstance(answers, dict) else None
            try:
                answer = _read_answer(criterion, given)
            except NoVerdictError as failure:
                answer = no_answer(failure)
            verdicts.append(case.verdict(criterion, **answer, model=answering_model(reply)))
        return [material.mark(verdict) for verdict in verdicts]

    def _material(self, case: Case) -> Material:
        def fits(parts: Parts) -> bool:
            state_fits = _within(parts, self.service.max_characters)
            return state_fits and self._request_fits(parts, case.criteria)

        parts = parts_of(case.item, with_reference=self.show_reference)
        return fitted(parts, fits, may_cut=self.excerpts)

    def _request_fits(self, parts: Parts, criteria: Sequence[Criterion]) -> bool:
        preset = self.service.max_request_characters
        # A host that raises one of its two limits raises the other with it.
        limit = preset and max(preset, self.max_characters or 0)
        return limit is None or _within(self._request(parts, criteria), limit)

    def _request(self, parts: Parts, criteria: Sequence[Criterion]) -> dict[str, Any]:
        questions = {criterion.name: _question(criterion) for criterion in criteria}
        model = {"model": self.model} if self.model else {}
        return {**model, "state": parts, "questions": questions}


def _within(value: object, limit: int | None) -> bool:
    """Counted in UTF-16 units, the strictest of the ways in which a server counts characters."""
    return limit is None or len(wire_json(value).encode("utf-16-le", "replace")) <= 2 * limit


def _question(criterion: Criterion) -> dict[str, Any]:
    unwritten = _UNWRITTEN.get(criterion.kind, {})
    texts = {label: text or unwritten.get(label) for label, text in criterion.answers.items()}
    answers: object = texts
    if criterion.kind is Kind.BINARY:
        answers = {"true": texts["yes"], "false": texts["no"]}
    elif criterion.kind is Kind.SCALE:
        answers = [text or label for label, text in texts.items()]
    return {"type": _type(criterion), "instructions": criterion.question, "criteria": answers}


def _type(criterion: Criterion) -> str:
    return {Kind.BINARY: "noul", Kind.SCALE: "score"}.get(criterion.kind, "choice")


def _read_answer(criterion: Criterion, given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise NoVerdictError("The reply holds no answer to this question.")
    if given.get("type") == "refusal":
        raise NoVerdictError("The model declined to answer.", Status.REFUSED)
    expected = _type(criterion)
    if given.get("type", expected) != expected or expected not in given:
        raise NoVerdictError(
            f"The answer is not the {expected} that was asked for.", reply=str(given)
        )
    if criterion.kind is Kind.BINARY:
        probability = _number(given["noul"], 1, "probability")
        return {"label": "yes" if probability >= 0.5 else "no", "probability": probability}
    if criterion.kind is Kind.SCALE:
        positions = [str(position) for position in range(len(criterion.labels))]
        level = _level(criterion.levels, _number(given["score"], len(positions) - 1, "score"))
        return _distribution(criterion, positions, given) | {"level": level}
    if given["choice"] not in criterion.labels:
        raise NoVerdictError("The choice is not one of the options.", reply=str(given))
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
        raise NoVerdictError("The probabilities are not for the answers offered.", reply=str(given))
    weights = [_number(stated.get(key, 0), 1, "probability") for key in keys]
    if abs(sum(weights) - 1) > _SUM_TOLERANCE:
        raise NoVerdictError("The probabilities do not add up to 1.", reply=str(given))
    return weighed(criterion, dict(zip(criterion.labels, weights, strict=True)))


def _number(value: Any, highest: int, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= highest:
        raise NoVerdictError(f"The {what} is not a number from 0 to {highest}.", reply=str(value))
    return float(value)
