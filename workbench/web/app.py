"""What runs before every page: sign-in, the choice of study, and navigation."""

from pathlib import Path

import streamlit as st

from workbench.domain.errors import AccessDeniedError, WorkbenchError
from workbench.domain.study import Role, Study
from workbench.web import navigation, text, visit
from workbench.web.sign_in import COOKIE, caller_from
from workbench.workflows.access import Caller

_STYLES = Path(__file__).parent / "assets" / "app.css"


def run_page(owner: Caller) -> None:
    # An emoji, because a named icon would be fetched from another site.
    st.set_page_config("Judge Workbench", "⚖️", layout="wide", initial_sidebar_state=230)
    st.html(_STYLES)
    caller = caller_from(owner, st.context.cookies)
    try:
        person, studies = caller.person(), caller.studies()
    except AccessDeniedError:
        st.navigation([st.Page(_signed_out, title="Judge Workbench")], position="hidden").run()
        return
    page = navigation.navigate(person, has_study=bool(studies))
    if requested := visit.take_requested_study():
        st.session_state[visit.STUDY_PICKER] = requested[0]
    study = _pick_study(studies) if person.role is Role.LEAD else studies[0]
    visit.begin(caller, study.id if study else None)
    if requested:
        st.switch_page(navigation.page(requested[1]))
    if study and study.notice:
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


def _pick_study(studies: list[Study]) -> Study | None:
    by_name = {study.name: study for study in reversed(studies)}
    if not by_name:
        return None
    name = st.sidebar.selectbox("Study", by_name, key=visit.STUDY_PICKER, bind="query-params")
    return by_name[name]


def _signed_out() -> None:
    st.title("Judge Workbench")
    if COOKIE in st.context.cookies:
        text.headline("Your link does not work any more. Ask the lead for a new one.")
        text.prose("Every label that you gave has been kept.")
    else:
        text.headline("Open your personal link to sign in.")
        text.prose(
            "Annotators get theirs from the study's lead. "
            "The lead's link is printed in the terminal where the app was started."
        )
