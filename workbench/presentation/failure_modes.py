"""Failure modes and their rates in words, and the criterion that is drafted from one."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from workbench.analysis.notes.rates import ErrorAnalysis, Occurrence
from workbench.domain.language import Language
from workbench.domain.note import FailureMode, Note, NoteKind
from workbench.domain.phrases import counted, percent, with_interval
from workbench.domain.rubric import About, Criterion

_LONGEST_NAME = 60


class _Draft(NamedTuple):
    question: str
    less_of: str
    yes: str
    no: str
    examples: str


_DRAFTS = {
    Language.ENGLISH: _Draft(
        question="Does this failure occur",
        less_of="Which output has less of this failure",
        yes="It occurs.",
        no="It does not occur, whatever else is wrong.",
        examples="For example:",
    ),
    Language.PORTUGUESE: _Draft(
        question="Esta falha ocorre",
        less_of="Qual resposta tem menos desta falha",
        yes="Ocorre.",
        no="Não ocorre, mesmo que haja outros problemas.",
        examples="Por exemplo:",
    ),
    Language.SPANISH: _Draft(
        question="¿Ocurre este fallo",
        less_of="¿Qué respuesta tiene menos de este fallo",
        yes="Ocurre.",
        no="No ocurre, aunque haya otros problemas.",
        examples="Por ejemplo:",
    ),
}


def headline(found: ErrorAnalysis) -> str:
    read = found.noted.n
    if not read:
        written = counted(len(found.notes), "note") if found.notes else "no notes"
        return (
            f"The study has {written}. Read items at random to learn how often each fault occurs."
        )
    noted = with_interval(found.noted, percent)
    return f"Of {counted(read, 'item')} read at random, {noted} had something wrong."


def caveats(found: ErrorAnalysis) -> list[str]:
    lines = []
    if found.unsorted:
        waiting = counted(found.unsorted, "item read has a note", "items read have a note")
        lines.append(f"{waiting} in no failure mode, so these rates may still rise.")
    if found.hand_picked:
        lines.append("The study's items were hand-picked, so these rates describe them alone.")
    return lines


def method(found: ErrorAnalysis) -> str:
    sentences = [
        "A rate is the share of the items read at random that have a note in the failure mode, "
        "with its 95% interval. Flags, notes on labels and other notes move no rate.",
        "Items count by their weights." * found.is_weighted,
        "The intervals allow for outputs that share a prompt." * found.shares_prompts,
        "Held-out and excluded items are left out.",
    ]
    return " ".join(filter(None, sentences))


def how_often(each: Occurrence) -> str:
    return with_interval(each.rate, percent) if each.rate.n else "No rate yet"


def counts(each: Occurrence) -> str:
    parts = [f"{each.items:,} of {counted(each.rate.n, 'item')} read"] if each.rate.n else []
    if each.other_notes or not parts:
        parts.append(counted(each.other_notes, "other note" if parts else "note"))
    return ", and ".join(parts)


def origin(note: Note) -> str:
    """Where a note comes from, without its writer."""
    if note.kind is NoteKind.LABEL:
        return f"Label on {note.criterion}"
    return "Flag" if note.kind is NoteKind.FLAG else "Reading" if note.is_random else "File"


def proposed_name(note: Note) -> str:
    """A note's own words, so that the name is in its language."""
    line = " ".join("".join(each if each.isprintable() else " " for each in note.text).split())
    name = "".join(textwrap.wrap(line, _LONGEST_NAME)[:1]).rstrip(".,;:。、，")
    return name[:1].upper() + name[1:]


def drafted(
    mode: FailureMode, examples: Sequence[str], about: About, language: Language, *, for_pairs: bool
) -> Criterion:
    words = _DRAFTS[language]
    lines = [mode.description] if mode.description else []
    lines += [words.examples, *(f"- {example}" for example in examples)] if examples else []
    if for_pairs:
        question = [f"{words.less_of}: “{mode.name}”?", *lines]
        pairwise = {"kind": "pairwise", "question": "\n".join(question), "about": about}
        return Criterion.from_spec(mode.name, pairwise)
    spec = {
        "kind": "binary",
        "about": about,
        "question": f"{words.question}: “{mode.name}”?",
        "yes": "\n".join(lines if mode.description else [words.yes, *lines]),
        "no": words.no,
        "passing": ["no"],
    }
    return Criterion.from_spec(mode.name, spec)
