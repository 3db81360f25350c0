"""An item with all that has been said about it, and the words of the Items page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.domain.imports import Exclusion
from workbench.domain.item import Item, encodable
from workbench.domain.item_filter import Among, Difference, Remark, Said
from workbench.domain.messages import transcript
from workbench.domain.note import Note, NoteKind
from workbench.domain.phrases import counted, in_words
from workbench.domain.policy import Zone
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.searching import around_match, terms_of, texts_of
from workbench.domain.verdict import Verdict

AMONG = {Among.POOL: "All items", Among.SAMPLE: "The sample", Among.EXCLUDED: "Excluded items"}
REMARKS = {Remark.FLAG: "Flagged", Remark.NOTE: "With a note", Remark.EITHER: "Either"}
_SNIPPET, _BEFORE_MATCH = 120, 20
_MARKUP = re.compile(r"\*\*|`|#+ |\|(?:[-:]+\|)*")


@dataclass(frozen=True, slots=True)
class GivenLabel:
    annotator: str
    label: str | None
    note: str
    final: bool


@dataclass(frozen=True, slots=True)
class JudgeSaid:
    judge: str
    verdicts: list[Verdict]
    zone: Zone | None = None


@dataclass(frozen=True, slots=True)
class Answers:
    criterion: Criterion
    is_current: bool
    labels: list[GivenLabel]
    judges: list[JudgeSaid]


@dataclass(frozen=True, slots=True)
class ListedItem:
    item: Item
    notes: list[Note]
    is_triaged: bool


@dataclass(frozen=True, slots=True)
class OpenedItem:
    listed: ListedItem
    answers: list[Answers]
    exclusion: Exclusion | None
    awaits_reader: bool
    """The lead who opened it labels too, and has yet to label this one."""


def found_sentence(count: int, among: Among, *, is_filtered: bool) -> str:
    items = counted(count, "excluded item" if among is Among.EXCLUDED else "item")
    where = " in the sample" * (among is Among.SAMPLE)
    if is_filtered:
        return f"{items}{where} {'matches' if count == 1 else 'match'}."
    return f"There {'is' if count == 1 else 'are'} {items}{where} to read."


def hidden_sentence(held_out: int, drawn: int, remarked: int) -> str:
    """It says nothing of the search, or a lead could ask what the hidden items hold."""
    parts = [counted(held_out, "held-out item")] * bool(held_out)
    parts += [f"{counted(drawn, 'item')} being labelled for a confirmation draw"] * bool(drawn)
    waiting = f" The notes and flags on {remarked:,} of them will show when they do."
    return f"Not shown or searched: {in_words(parts)}.{waiting * bool(remarked)}" if parts else ""


def snippet(listed: ListedItem, query: str) -> str:
    """Where the query's longest word is, or else how the output begins."""
    item, term = listed.item, max(terms_of(query), key=len, default="")
    texts = [*texts_of(item), *(note.text for note in listed.notes)] if term else []
    found = around_match(texts, term, _BEFORE_MATCH, _SNIPPET)
    output = transcript(item.output_a if item.is_pair else item.output)
    opening = output[:_SNIPPET] + "…" * (len(output) > _SNIPPET)
    return encodable(" ".join((found or _MARKUP.sub("", opening)).split())) or "(empty)"


def label_choices(criterion: Criterion) -> dict[str | Said, str]:
    return _answer_choices(criterion) | {
        Said.DISPUTED: "Disputed",
        Said.UNUSABLE: "Someone could not tell",
        Said.NOTHING: "Not labelled",
    }


def verdict_choices(criterion: Criterion) -> dict[str | Said, str]:
    return _answer_choices(criterion) | {
        Said.UNUSABLE: "Gave no answer",
        Said.NOTHING: "Not judged",
    }


def difference_choices(criterion: Criterion) -> dict[Difference, str]:
    by_passing = {
        Difference.FALSE_PASS: "Only the judge passes it",
        Difference.FALSE_FAIL: "Only the judge fails it",
    }
    return {Difference.ANY: "They differ"} | (by_passing if criterion.passing else {})


def label_lines(labels: Sequence[GivenLabel]) -> list[dict[str, str]]:
    return [
        {
            "role": " ".join(filter(None, [given.annotator, "(final)" * given.final])),
            "content": f"{given.label or 'could not tell'}\n{given.note}".strip(),
        }
        for given in labels
    ]


def verdict_lines(said: JudgeSaid) -> list[dict[str, str]]:
    zone = f", {said.zone} zone" if said.zone else ""
    return [
        {"role": said.judge + _occasion(each, said.verdicts) + zone, "content": each.in_words()}
        for each in said.verdicts
    ]


def note_lines(notes: Sequence[Note], modes: dict[int, str]) -> list[dict[str, str]]:
    """Flags and free notes. The note on a label is shown with that label."""
    return [
        {"role": _about_note(note, modes), "content": note.text or _unworded(note)}
        for note in notes
        if note.kind is not NoteKind.LABEL
    ]


def _about_note(note: Note, modes: dict[int, str]) -> str:
    who = f"⚑ Flagged by {note.annotator}" if note.kind is NoteKind.FLAG else note.annotator
    return " · ".join([who, *(modes[key] for key in note.failure_modes if key in modes)])


def _unworded(note: Note) -> str:
    return "Found nothing wrong." if note.finds_nothing else "No reason given."


def _answer_choices(criterion: Criterion) -> dict[str | Said, str]:
    choices: dict[str | Said, str] = {label: label for label in criterion.labels}
    if criterion.passing and criterion.kind is not Kind.BINARY:
        choices |= {Said.PASS: "Any passing answer", Said.FAIL: "Any failing answer"}
    return choices


def _occasion(verdict: Verdict, among: Sequence[Verdict]) -> str:
    order = f", {verdict.order[0].upper()} shown first" if verdict.order else ""
    runs = sorted({other.repeat for other in among})
    return order + (f", run {runs.index(verdict.repeat) + 1}" if len(runs) > 1 else "")
