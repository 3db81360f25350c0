"""A first draft of the criterion that a file's answers respond to, for the lead to finish."""

from collections import Counter
from collections.abc import Sequence

from workbench.domain.rubric import FIXED_LABELS, MAX_LEVELS, MAX_OPTIONS, Criterion, Kind
from workbench.formats.records import cells
from workbench.formats.records.mapping import Part
from workbench.formats.records.problems import Problems
from workbench.formats.records.rows import Cursor

_ROWS_READ = 2_000


def draft_criterion(parts: Sequence[Part], *, is_pair: bool) -> Criterion:
    """For the first criterion that the file names, of the kind that its labels suggest."""
    name, labels = None, Counter[str]()
    for part in parts:
        cursor = Cursor(part, Problems())
        for _ in zip(cursor.rows(), range(_ROWS_READ), strict=False):
            asked = cells.short_text(cursor.raw("criterion"))
            name = asked if name is None else name
            if asked == name and not cells.is_blank(cursor.raw("label")):
                labels[cells.short_text(cursor.raw("label")).casefold()] += 1
    if not labels and any(part.has("score") or part.has("level") for part in parts):
        # Only a scale lets people rank as finely as the judge does.
        labels.update("12345")
    kind, answers = _shape([label for label, _ in labels.most_common(MAX_OPTIONS)], is_pair)
    passing = answers[(len(answers) + 1) // 2 :] if kind is Kind.SCALE else ()
    return Criterion(name or "", kind, "", dict.fromkeys(answers, ""), passing)


def _shape(labels: list[str], is_pair: bool) -> tuple[Kind, tuple[str, ...]]:
    words = set(map(cells.word, labels))
    if is_pair:
        return Kind.PAIRWISE, FIXED_LABELS[Kind.PAIRWISE]
    levels = {int(word) for word in words if word.isdecimal() and len(word) < 3}
    if len(words) > 2 and len(levels) == len(words) and max(levels) - min(levels) < MAX_LEVELS:
        return Kind.SCALE, tuple(map(str, range(min(levels), max(levels) + 1)))
    if len(words) <= 2 or (words & cells.YES and words & cells.NO):
        return Kind.BINARY, FIXED_LABELS[Kind.BINARY]
    return Kind.CHOICE, tuple(labels)
