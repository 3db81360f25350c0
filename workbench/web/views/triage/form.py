"""Starting the triage of a file."""

import streamlit as st

from workbench.analysis.triage.warnings import lacking_texts
from workbench.domain.decision import DEFAULT_AUDIT_SHARE
from workbench.domain.job import JobKind
from workbench.domain.judge import JudgeVersion
from workbench.domain.phrases import in_words
from workbench.formats.quoting import quote
from workbench.formats.reading import stream_tables
from workbench.formats.roles import RowKind
from workbench.presentation.triage.warnings import warning_sentence
from workbench.web import text, visit
from workbench.web.views.data.file_form import Upload, confirm_items, read_upload
from workbench.web.views.jobs import follow
from workbench.web.views.settings import study_toggle
from workbench.workflows.importing.recalling import remember_triaged
from workbench.workflows.jobs import start_job
from workbench.workflows.triage.deciding import Triager, triager_for
from workbench.workflows.triage.running import triage_job
from workbench.workflows.triage.verdict_files import DataFile, verdict_file

_STARTED, _JUST_STARTED = "triages_started", "triage_just_started"
_TO_THE_TOP = """<script>
document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
</script>"""


def triage_form(judges: dict[str, JudgeVersion], *, expanded: bool) -> None:
    # The key changes with each start, which empties the form once it has been used.
    key = f"triage_{st.session_state.setdefault(_STARTED, 0)}"
    with st.expander("Triage a file", expanded=expanded, key=key), text.errors_shown():
        _fields(judges, key)


def return_to_top() -> None:
    """The form is long, and the progress and warnings of what it started appear above it."""
    if st.session_state.pop(_JUST_STARTED, False):
        st.html(_TO_THE_TOP, unsafe_allow_javascript=True)


def high_stakes_toggle() -> None:
    study_toggle(
        "high_stakes",
        "This study is high-stakes: legal, medical, financial or safety",
        "The policy then decides nothing alone in new batches and newly frozen sets. "
        "It only puts the likely bad outputs first in the review queue.",
    )


def _fields(judges: dict[str, JudgeVersion], key: str) -> None:
    access = visit.access()
    judge = judges[st.selectbox("Judge", judges, width=280)]
    outputs = st.file_uploader("New outputs", key=f"{key}_outputs")
    if outputs is None:
        return
    upload = _upload(outputs.file_id, outputs.name, content := outputs.getvalue())
    choices, layout = confirm_items(upload)
    triager = visit.cached(triager_for, judge.reference)
    if lacking := lacking_texts(triager.texts, list(layout.parts[0].columns)):
        text.callout(warning_sentence(lacking), "warning")
    own = DataFile(content, outputs.name, choices)
    recorded = verdict_file(access, triager, own, upload.tables, None)
    if recorded:
        text.prose("The file also holds the verdicts that the judge needs.")
    elif given := st.file_uploader(_verdicts_label(triager), key=f"{key}_verdicts"):
        recorded = verdict_file(access, triager, own, upload.tables, (given.getvalue(), given.name))
    audit_percent = st.number_input(
        "Automated decisions to audit (%)",
        0,
        100,
        round(100 * DEFAULT_AUDIT_SHARE),
        help="Drawn at random and mixed into the annotators' queue, to measure the real error.",
        key="triage_audit_percent",
        persist_state="session",
        width=280,
    )
    is_ready = recorded or not triager.recorded_elsewhere
    if st.button("Triage", type="primary", disabled=not is_ready, key=f"{key}_start"):
        with st.spinner("Starting…"):
            job = triage_job(
                access,
                triager,
                outputs.name,
                stream_tables(upload.tables, choices),
                verdicts=recorded,
                audit_share=audit_percent / 100,
            )
            remember_triaged(access, outputs.name, upload.tables, choices)
            follow(JobKind.TRIAGE, start_job(access, *job))
            st.session_state[_STARTED] += 1
            st.session_state[_JUST_STARTED] = True
        st.rerun()


def _verdicts_label(triager: Triager) -> str:
    if needed := in_words(map(quote, sorted(triager.recorded_elsewhere))):
        return text.plain(f"Verdicts of {needed} on these outputs")
    return "Verdicts on these outputs (optional: without them, the judge is run)"


@st.cache_resource(max_entries=2, ttl=600, show_spinner="Reading the file…")
def _upload(file_id: str, name: str, _content: bytes) -> Upload:
    return read_upload(file_id, name, _content, (), RowKind.ITEMS)
