"""What runs before every page: sign-in, the choice of study, and navigation."""

from pathlib import Path

import streamlit as st

from workbench.domain.errors import AccessDeniedError, WorkbenchError
from workbench.domain.study import OWNER, Person, Role, Study
from workbench.web import downloads, navigation, text, visit
from workbench.web.languages import page_words
from workbench.web.sign_in import COOKIE, caller_from
from workbench.workflows.access import Caller
from workbench.workflows.traits import study_traits

_ASSETS = Path(__file__).parent / "assets"
_LEADS_SCRIPT = f"<script>{(_ASSETS / 'lead.js').read_text()}</script>"


def run_page(owner: Caller) -> None:
    # An emoji, because a named icon would be fetched from another site.
    st.set_page_config("Judge Workbench", "⚖️", layout="wide", initial_sidebar_state=230)
    st.html(_ASSETS / "app.css")
    caller = caller_from(owner, st.context.cookies)
    try:
        person, studies = caller.person(), caller.studies()
    except AccessDeniedError:
        st.navigation([st.Page(_signed_out, title="Judge Workbench")], position="hidden").run()
        return
    page = navigation.navigate(person, has_study=bool(studies))
    requested_study, requested_page = visit.take_requested_study() or (None, None)
    is_lead = person.role is Role.LEAD
    study = _pick_study(person, studies, requested_study) if is_lead else studies[0]
    visit.begin(caller, study)
    if requested_page:
        st.switch_page(navigation.page(requested_page))
    if is_lead:
        with st.sidebar.container(key="unseen"):
            st.html(_LEADS_SCRIPT, unsafe_allow_javascript=True)
            downloads.begin()
        if study:
            navigation.show_links(page, visit.cached(study_traits))
    if study and study.notice and page.url_path != "new_study":
        text.callout(study.notice)
    if message := visit.take_message():
        st.toast(text.plain(message), icon=":material/check:")
    with text.errors_shown():
        page.run()


def show_error(error: Exception) -> bool:
    """Put a sentence in place of a traceback. Streamlit has already logged it."""
    unexpected = "Something went wrong. The server's terminal has the details."
    text.callout(str(error) if isinstance(error, WorkbenchError) else unexpected, "error")
    return True


def _pick_study(person: Person, studies: list[Study], requested: str | None) -> Study | None:
    choice = st.sidebar.container(key="study_choice", gap="xsmall")
    picker = choice.container()
    if person == OWNER:
        choice.page_link(navigation.page("new_study"), icon=":material/add:")
    by_name = {study.name: study for study in reversed(studies)}
    if not by_name:
        return None
    addressed, last = st.query_params.get(visit.STUDY_PICKER), visit.last_study()
    # Setting the widget is what writes the address.
    if unaddressed := requested or (not addressed and st.session_state.get(visit.STUDY_PICKER)):
        st.session_state[visit.STUDY_PICKER] = unaddressed
    # It has no default, since a widget leaves its default out of the address.
    name = picker.selectbox(
        "Study",
        by_name,
        index=None,
        required=True,
        key=visit.STUDY_PICKER,
        bind="query-params",
        label_visibility="collapsed",
    )
    if name not in by_name:
        if addressed and last is None:
            st.title("Judge Workbench")
            text.headline(f'There is no study "{addressed}" that you can open. Choose another.')
            st.stop()
        visit.open_study(last.name if last and last.name in by_name else next(iter(by_name)))
    return by_name[name]


def _signed_out() -> None:
    st.title("Judge Workbench")
    words = page_words()
    if COOKIE in st.context.cookies:
        text.headline(words.dead_link)
        text.prose(words.labels_kept)
    else:
        text.headline(words.sign_in)
        text.prose(words.where_links_are)
