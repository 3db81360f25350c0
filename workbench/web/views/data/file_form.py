"""Confirming what one uploaded file holds, and what its columns are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import streamlit as st

from workbench.domain.errors import WorkbenchError
from workbench.domain.phrases import counted
from workbench.domain.rubric import Criterion
from workbench.formats.guessing import first_guess
from workbench.formats.layout import Layout, is_a_tools, lay_out
from workbench.formats.records.drafts import draft_criterion
from workbench.formats.records.lists import likely_lists
from workbench.formats.records.mapping import Choices
from workbench.formats.records.problems import Unknown
from workbench.formats.remembered import Recalled
from workbench.formats.roles import ANSWER_ROLES, RowKind
from workbench.formats.sheets import lists_in
from workbench.formats.tables import read_tables
from workbench.formats.tables.table import Table
from workbench.presentation.import_files import mapped_as
from workbench.presentation.imports import left_out_lines
from workbench.web import text, visit
from workbench.web.views.criteria import new_criterion, write_criterion
from workbench.web.views.data.columns import confirm_columns, show_metadata, show_preview
from workbench.web.views.data.problems import without_options
from workbench.web.views.data.wordings import ask_wordings
from workbench.workflows.contents import holds_only_pairs
from workbench.workflows.importing import Incoming
from workbench.workflows.importing.recalling import adds_only_labels, keeps_places, recall_mapping
from workbench.workflows.rubric import answered_rubric

_EVERY_SHEET = "(whichever fit)"


@dataclass(eq=False)
class Upload:
    """A file that has been read."""

    file_id: str
    name: str
    tables: list[Table] = field(default_factory=list)
    refusal: str | None = None
    """Why it cannot be read at all."""
    recalled: Recalled = field(default_factory=lambda: Recalled(Choices()))
    keeps_places: bool = False
    adds_only_labels: bool = False
    sheets: dict[str, str] = field(default_factory=dict)
    """The sheets or lists to choose from, each with its title."""
    turn: int = 0
    """Lower, the surer it is to hold items."""
    has_failed: bool = False
    unknown: list[Unknown] = field(default_factory=list)


@dataclass(frozen=True)
class Confirmed:
    """What a file's form says."""

    key: str
    """Names this reading of the file."""
    layout: Layout
    incoming: Callable[[dict[str, str]], Incoming] | None
    """Takes the meanings of words. None while the lead has yet to answer a question."""


def read_upload(
    file_id: str,
    name: str,
    content: bytes,
    criteria: Sequence[Criterion],
    holds: RowKind | None = None,
) -> Upload:
    try:
        tables = read_tables(content, name)
        recalled = recall_mapping(visit.access(), tables, holds, criteria)
        upload = Upload(file_id, name, tables, recalled=recalled)
        upload.keeps_places = keeps_places(visit.access(), tables, recalled.choices)
        upload.adds_only_labels = holds is None and adds_only_labels(
            visit.access(), tables, criteria, recalled.choices
        )
    except WorkbenchError as error:
        return Upload(file_id, name, refusal=str(error), has_failed=True)
    if tables[1:]:
        upload.sheets = {str(table.sheet): str(table.sheet) for table in tables}
    elif tables[0].is_document and not is_a_tools(tables[0], criteria):
        lists = lists_in(tables[0])
        upload.sheets = {p: f"{p} ({counted(len(rows), 'row')})" for p, rows in lists.items()}
    guesses = (first_guess(tables, criteria, recalled.choices, has_items=h) for h in (True, False))
    upload.turn = sum((recalled.holds or kind) is not RowKind.ITEMS for kind, _ in guesses)
    return upload


def file_form(upload: Upload, criteria: Sequence[Criterion], *, has_items: bool) -> Confirmed:
    """`has_items` says that the study, or a file that comes with this one, has some."""
    if upload.refusal:
        raise WorkbenchError(upload.refusal)
    recalled = upload.recalled
    split = _pick_lists(upload)
    holds, sheet = _pick_contents(upload, criteria, split, has_items)
    plain = Choices(sheet=sheet, split=split, keeps_places=upload.keeps_places)
    is_recalled = recalled.holds is (holds or RowKind.ITEMS) and recalled.choices.sheet == sheet
    is_recalled = is_recalled and list(recalled.choices.split) == split
    start = replace(recalled.choices, keeps_places=upload.keeps_places) if is_recalled else plain
    guess = lay_out(upload.tables, holds, criteria, start)
    if holds is None and guess.parts[0].holds is not RowKind.ITEMS and not guess.source:
        # The lead says that there are items, though no header was recognised as their output.
        guess = lay_out(upload.tables, holds, criteria, replace(plain, columns={"output": ""}))
    # Another reading of the file has other defaults, which only new keys bring to the widgets.
    key = f"{upload.file_id}_{sheet}_{holds}_{split}"
    if guess.source:
        text.prose(f"This is {guess.source}.")
    if is_recalled and recalled.file:
        text.prose(without_options(mapped_as(recalled.file)))
    preview = st.container(gap="xsmall")
    first = guess.parts[0]
    lacks_answers = holds is not RowKind.ITEMS and not any(map(first.has, ANSWER_ROLES))
    with_answers = holds is None or first.is_wide or (lacks_answers and bool(guess.unclaimed))
    choices = confirm_columns(
        guess,
        criteria,
        key,
        with_answers=with_answers and guess.is_sheet,
        recalled=start if is_recalled else None,
    )
    choices = replace(choices, sheet=sheet, split=split, keeps_places=upload.keeps_places)
    layout = lay_out(upload.tables, holds, criteria, choices)
    with preview:
        _preview(layout)
    if holds in (None, RowKind.LABELS) and _lacks_annotator(choices):
        text.callout("Type the name of the annotator who gave these labels, and press Enter.")
        return Confirmed(key, layout, None)
    show_metadata(layout)
    if layout.study:
        text.prose("It has its own criteria and settings, which a new study takes over.")
    elif any(part.holds is not RowKind.ITEMS for part in layout.parts):
        _offer_criterion(layout, criteria, key)
        if not criteria:
            return Confirmed(key, layout, None)
    versions = ask_wordings(layout, key)

    def incoming(read_as: dict[str, str]) -> Incoming:
        said = replace(
            choices, constants={**choices.constants, **(versions or {})}, read_as=read_as
        )
        answered = answered_rubric(visit.access(), said.constants)
        final = lay_out(upload.tables, holds, answered, said)
        return Incoming(upload.name, upload.tables, final, said)

    return Confirmed(key, layout, None if versions is None else incoming)


def _lacks_annotator(choices: Choices) -> bool:
    """Beside items, labels that are nobody's would be kept as metadata."""
    said = {role for role, value in {**choices.columns, **choices.constants}.items() if value}
    return "label" in said and "annotator" in choices.columns and not said & {"annotator", "final"}


def confirm_items(upload: Upload) -> tuple[Choices, Layout]:
    """The form for a file of which only the items are read, as in triage."""
    if upload.refusal:
        raise WorkbenchError(upload.refusal)
    sheet, recalled = _pick_sheet(upload), upload.recalled
    start = recalled.choices if recalled.file and recalled.choices.sheet == sheet else None
    guess = lay_out(upload.tables, RowKind.ITEMS, (), start or Choices(sheet=sheet))
    if start and recalled.file:
        text.prose(without_options(mapped_as(recalled.file)))
    preview, key = st.container(gap="xsmall"), f"{upload.file_id}_{sheet}"
    choices = confirm_columns(guess, (), key, with_answers=False, recalled=start)
    choices = replace(choices, sheet=sheet, split=start.split if start else ())
    layout = lay_out(upload.tables, RowKind.ITEMS, (), choices)
    with preview:
        _preview(layout)
    return choices, layout


def _preview(layout: Layout) -> None:
    show_preview(layout)
    for note in left_out_lines(layout.left_out):
        text.aside(without_options(note))


def _pick_sheet(upload: Upload) -> str | None:
    if not upload.sheets:
        return None
    options, recalled = [_EVERY_SHEET, *upload.sheets], upload.recalled.choices.sheet
    picked = st.selectbox(
        "Sheet" if upload.tables[1:] else "List in the file",
        options,
        index=options.index(recalled) if recalled in options else 0,
        format_func=lambda name: upload.sheets.get(name, name),
        key=f"{upload.file_id}_sheet",
        width=280,
    )
    return None if picked == _EVERY_SHEET else picked


def _pick_lists(upload: Upload) -> list[str]:
    """The columns to split, where each row seems to hold several outputs."""
    table, *other_sheets = upload.tables
    recalled = list(upload.recalled.choices.split)
    lists = [] if other_sheets else recalled or likely_lists(table)
    label = "Each row lists several outputs for one prompt: make an item of each"
    # A lone "answer" that is a list may well be one answer.
    is_plural = bool(lists) and (len(lists) > 1 or lists[0].casefold().endswith("s"))
    if not lists or not st.toggle(
        label, bool(recalled) or is_plural, key=f"{upload.file_id}_split"
    ):
        return []
    others = [column for column in dict.fromkeys([*table.columns, *lists]) if column != lists[0]]
    label = "Other lists with an entry for each output"
    return [lists[0], *st.multiselect(label, others, lists[1:], key=f"{upload.file_id}_lists")]


def _pick_contents(
    upload: Upload, criteria: Sequence[Criterion], split: Sequence[str], has_items: bool
) -> tuple[RowKind | None, str | None]:
    """What to import, with None for items and all that comes with them, and from which sheet."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        sheet = _pick_sheet(upload)
        likeliest, may_hold_more = first_guess(
            upload.tables, criteria, Choices(sheet=sheet, split=split), has_items=has_items
        )
        holds = st.segmented_control(
            "The file holds",
            list(RowKind),
            default=RowKind.LABELS
            if upload.adds_only_labels
            else upload.recalled.holds or likeliest,
            required=True,
            format_func=str.capitalize,
            key=f"{upload.file_id}_{sheet}_holds",
        )
        if holds is RowKind.ITEMS and may_hold_more:
            label = "Also import any labels and verdicts in it"
            return (None if st.checkbox(label, True, key=f"{upload.file_id}_all") else holds), sheet
    return holds, sheet


def _offer_criterion(layout: Layout, criteria: Sequence[Criterion], key: str) -> None:
    """Criteria can be written here, because leaving the page would drop the file."""
    if not criteria:
        text.callout(
            "The file holds answers, and the study has no question yet. Write it to go on."
        )
        answers = [part for part in layout.parts if part.holds is not RowKind.ITEMS]
        is_pair = layout.parts[0].has("output_a") or visit.cached(holds_only_pairs)
        draft = draft_criterion(answers, is_pair=is_pair)
        new_criterion(f"{key}_criterion_{draft.fingerprint}", draft)
    elif st.toggle("Add a criterion for these answers", key=f"{key}_{len(criteria)}"):
        write_criterion(f"{key}_criterion_{len(criteria)}")
