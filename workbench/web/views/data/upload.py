"""Uploading files, and importing all of them or none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from workbench.domain.errors import WorkbenchError
from workbench.domain.imports import UnconfirmedError
from workbench.domain.phrases import in_words
from workbench.domain.rubric import Criterion
from workbench.formats.quoting import quote
from workbench.formats.records.problems import FileProblemsError
from workbench.formats.roles import RowKind
from workbench.presentation.import_files import lines_of_files
from workbench.presentation.imports import HAND_PICKED_WARNING, amending_question
from workbench.web import confirm, text, visit
from workbench.web.views.data.file_form import Confirmed, Upload, file_form, read_upload
from workbench.web.views.data.problems import explain_words, show_problems, without_options
from workbench.workflows.contents import count_contents
from workbench.workflows.importing import Incoming, import_files

_UPLOAD, _IMPORTED, _ROUND = "upload", "upload_outcome", "upload_round"


@dataclass
class _Uploads:
    """The files in the uploader, with what the last attempt to import them found."""

    read: dict[str, Upload] = field(default_factory=dict)
    problems: FileProblemsError | None = None
    tried: list[str] = field(default_factory=list)
    """The readings of the files that had those problems."""
    lines: list[str] = field(default_factory=list)
    """What the import did."""


def upload_section(criteria: Sequence[Criterion]) -> None:
    files = st.file_uploader(
        "One file or several: CSV, TSV, Excel, Parquet, JSON, JSON Lines or another tool's export",
        accept_multiple_files=True,
        key=f"file_{st.session_state.get(_ROUND, 0)}",
    )
    if not files:
        st.session_state.pop(_UPLOAD, None)
        _show_outcome()
        return
    st.session_state.pop(_IMPORTED, None)
    state = st.session_state.setdefault(_UPLOAD, _Uploads())
    uploads = _read(state, files, criteria)
    with st.container(border=True):
        try:
            _confirm(state, uploads, criteria)
        except WorkbenchError as error:
            text.callout(without_options(str(error)), "error")


def _show_outcome() -> None:
    """What the last import did, until the study changes again."""
    revision, lines = st.session_state.get(_IMPORTED, (None, None))
    if lines and revision == visit.access().study().revision:
        text.callout("\n".join(map(without_options, lines)), "good")


def _read(state: _Uploads, files: Sequence[Any], criteria: Sequence[Criterion]) -> list[Upload]:
    """Those with items first. A file that failed gives way to a later one of its name."""
    with st.spinner("Reading…"):
        state.read = {
            file.file_id: state.read.get(file.file_id)
            or read_upload(file.file_id, file.name, file.getvalue(), criteria)
            for file in files
        }
    latest = {upload.name: upload for upload in state.read.values()}
    kept = [u for u in state.read.values() if not u.has_failed or latest[u.name] is u]
    for name in {upload.name for upload in state.read.values() if upload not in kept}:
        text.aside(f"The new {quote(name)} takes the place of the one that had problems.")
    return sorted(kept, key=lambda upload: upload.turn)


def _confirm(state: _Uploads, uploads: list[Upload], criteria: Sequence[Criterion]) -> None:
    forms = _forms(uploads, criteria)
    parts = [part for form in forms if form for part in form.layout.parts]
    kinds = [kind for kind in RowKind if any(part.holds is kind for part in parts)]
    ready = [form.incoming for form in forms if form and form.incoming]
    waiting = [u.name for u, f in zip(uploads, forms, strict=True) if not (f and f.incoming)]
    if not kinds:
        return
    hand_picked = RowKind.ITEMS in kinds and st.checkbox(
        "These items were hand-picked, and are not a random sample", key="upload_hand_picked"
    )
    if hand_picked and not visit.access().study().hand_picked:
        text.callout(f"{HAND_PICKED_WARNING} Undoing the import removes the mark.", "warning")
    readings = [form.key for form in forms if form]
    if state.problems and state.tried == readings:
        show_problems(state.problems)
    unknown = list(dict.fromkeys(word for upload in uploads for word in upload.unknown))
    read_as = explain_words(unknown, uploads[0].file_id) if unknown else {}
    if uploads[1:] and waiting:
        text.callout(
            f"First see to {in_words(map(quote, waiting))}, or remove it above.", "warning"
        )
    elif uploads[1:]:
        text.aside("All of the files are imported, or none. Each can be undone by itself.")
    label = f"Import {in_words(kinds)}" + (f" from {len(uploads)} files" if uploads[1:] else "")
    if st.button(label, type="primary", disabled=bool(waiting)):
        state.tried = readings
        _import(state, uploads, [incoming(read_as) for incoming in ready], hand_picked)


def _forms(uploads: list[Upload], criteria: Sequence[Criterion]) -> list[Confirmed | None]:
    """A tab for each file, with None for one that cannot be read as it stands."""
    has_items = bool(visit.cached(count_contents)[RowKind.ITEMS])
    titles = [text.plain(upload.name) for upload in uploads]
    places = st.tabs(titles) if uploads[1:] else [st.container()]
    forms: list[Confirmed | None] = []
    for upload, place in zip(uploads, places, strict=True):
        with place:
            try:
                forms.append(form := file_form(upload, criteria, has_items=has_items))
                has_items |= form.layout.parts[0].holds is RowKind.ITEMS
            except WorkbenchError as error:
                text.callout(without_options(str(error)), "error")
                upload.has_failed = True
                forms.append(None)
    return forms


def _import(
    state: _Uploads, uploads: list[Upload], files: list[Incoming], hand_picked: bool
) -> None:
    def store(*, confirmed: bool) -> str:
        with st.spinner("Importing. Keep this page open.", show_time=True):
            outcomes = import_files(
                visit.access(),
                files,
                hand_picked=hand_picked,
                confirmed=confirmed,
                on_progress=st.empty().text,
                keeps_sample=True,
            )
            # After a double click, the second import finds nothing new.
            state.lines = state.lines or lines_of_files([file.name for file in files], outcomes)
        st.session_state[_IMPORTED] = visit.access().study().revision, state.lines
        st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
        return state.lines[0]

    try:
        store(confirmed=False)
    except UnconfirmedError as asked:
        question, lines = amending_question(asked)
        label = "Add to the items" if asked.amended else "Import anyway"
        act, consequence = partial(store, confirmed=True), "\n".join(map(without_options, lines))
        confirm.ask(label, question=question, consequence=consequence, act=act)
        return
    except FileProblemsError as error:
        state.problems = error.with_traceback(None)
        for upload in uploads:
            own = [problem for problem in error.problems if problem.file.startswith(upload.name)]
            upload.has_failed |= bool(own)
            upload.unknown += [problem.unknown for problem in own if problem.unknown]
    st.rerun()
