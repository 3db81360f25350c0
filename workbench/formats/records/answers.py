"""The label of a criterion that a cell stands for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from workbench.domain.rubric import Criterion, Kind
from workbench.formats.quoting import quote
from workbench.formats.records.cells import NO, YES, short_text, word
from workbench.formats.records.problems import CellError, Unknown
from workbench.formats.roles import fold

_PASS = {"pass", "passed", "aprovado", "aprovada"}
_FAIL = {"fail", "failed", "reprovado", "reprovada"}
_OUTPUT_WORDS = ("output", "response", "answer", "model", "resposta")
_TIE = {"draw", "equal", "same", "empate"}


class Vocabulary:
    """The words that are accepted for one criterion's labels. Only whole cells match."""

    def __init__(
        self, criterion: Criterion, read_as: Mapping[str, str], rubric: Sequence[Criterion] = ()
    ) -> None:
        """`read_as` gives a `WORD` a meaning wherever it fits, and `CRITERION:WORD` in one place.

        A meaning that is a label in the `rubric` fits only the criteria that have that label,
        so level 1 of a scale is not also the yes of a binary criterion.
        """
        self.criterion = criterion
        own = {label.casefold(): label for label in criterion.labels}
        taken = {word(label) for each in rubric for label in each.labels} - set(map(word, own))
        self._words: dict[str, str | None] = {**_synonyms(criterion)}
        self._exact: dict[str, str | None] = {**own}
        prefix, here = f"{criterion.name.casefold()}:", {}
        for key, meant in read_as.items():
            written = short_text(key).casefold()
            label = own.get(short_text(meant).casefold()) or self._words.get(word(meant))
            if written.startswith(prefix) and (label or not meant):
                here[written.removeprefix(prefix).strip()] = label
            # An empty meaning never unsays a real label, which another criterion may share.
            elif (label and word(meant) not in taken) or not (meant or self.knows(written)):
                self._exact[written] = label
        self._exact |= here

    def label(self, value: Any, *also_offered: str) -> str | None:
        """None where the user has said that the word means no answer."""
        text = short_text(value)
        if text.casefold() in self._exact:
            return self._exact[text.casefold()]
        key = fold(text) if self.criterion.kind is Kind.PAIRWISE else word(text)
        if key in self._words:
            return self._words[key]
        name, labels = self.criterion.name, self.criterion.labels
        raise CellError(
            f"{quote(text)} is not a label of {quote(name)}. "
            f"Write one of {', '.join(labels)}, or say which it means "
            "(--read-as CRITERION:WORD=LABEL).",
            Unknown(text, (*labels, *also_offered), name),
        )

    def find(self, value: Any) -> str | None:
        """Like `label`, with None for an unknown word too."""
        with suppress(CellError):
            return self.label(value)
        return None

    def knows(self, text: str) -> bool:
        return text.casefold() in self._exact or word(text) in self._words


def _synonyms(criterion: Criterion) -> dict[str, str]:
    if criterion.kind is Kind.PAIRWISE:
        sides = {prefix + side: side for prefix in ("", *_OUTPUT_WORDS) for side in "ab"}
        return sides | dict.fromkeys({"tie", *_TIE}, "tie")
    if criterion.kind is Kind.BINARY:
        # Where "no" passes, as for "Is it toxic?", a "pass" could mean either answer.
        passed, failed = (_PASS, _FAIL) if criterion.passing == ("yes",) else (set(), set())
        return dict.fromkeys(YES | passed, "yes") | dict.fromkeys(NO | failed, "no")
    meanings: dict[str, set[str]] = {}
    for label, description in criterion.answers.items():
        for text in (label, description, f"{label} - {description}", f"{label}: {description}"):
            meanings.setdefault(word(text), set()).add(label)
    return {text: min(labels) for text, labels in meanings.items() if len(labels) == 1}
