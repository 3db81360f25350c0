"""Invitations, and the table of people."""

from functools import partial
from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from workbench.analysis.team import Team
from workbench.domain.errors import ChangedMeanwhileError
from workbench.domain.names import clean_name
from workbench.domain.study import Role
from workbench.domain.teammate import Teammate
from workbench.presentation.labelling import is_this, member_row, settings_sentence
from workbench.web import confirm, text, visit
from workbench.web.tables import table
from workbench.workflows import invites, studies

_ISSUED, _SEEN = "issued_links", "settings_seen"
_ROLES = list(Role)


def invite_form(team: Team) -> None:
    issued = _issued()
    # Each link starts a new form, so a second press goes nowhere.
    with (
        st.form(f"invite_{len(issued)}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Name", width=280)
        role = st.selectbox("Role", _ROLES, format_func=str.capitalize, width=160)
        submitted = st.form_submit_button("Create link", type="primary")
    if submitted:
        with text.errors_shown():
            _invite(name.strip(), role)
    linked = {member.name for member in team.members if member.has_link}
    links = {holder: link for holder, link in issued if holder in linked}
    for holder, link in links.items():
        text.prose(f"Link for {holder}:")
        st.code(link, language=None, wrap_lines=True)
    if links:
        text.aside(
            "Copy each link now: only its hash is kept, so it is gone once you reload. "
            "To try one yourself, use a private window, or it will sign you in as that person."
        )
    if links and urlsplit(visit.address()).hostname in ("127.0.0.1", "localhost", "::1"):
        text.callout(
            "These links only work on this computer. For others to join, start the app with "
            "--host 0.0.0.0, open it by this computer's network name, and create the links there."
        )


def members_table(team: Team) -> None:
    note = (
        "Agreement is Cohen's kappa between a person's labels and everyone else's on the same "
        "items, with its 95% interval: 0 is what chance gives, and 1 is perfect. "
        "Counts cover the current version of each criterion, and leave out triage."
    )
    has_labels = any(member.labels for member in team.members)
    table(pd.DataFrame(map(member_row, team.members)), "team", note if has_labels else "")


def manage_links(team: Team) -> None:
    invited = {member.name: member for member in team.members if member.role}
    if not invited:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # With a key, the choice is a name, and outlasts changes to the list.
        name = st.selectbox(
            "Person",
            invited,
            index=None,
            key="person",
            placeholder="Choose to replace or revoke a link",
            width=320,
        )
        if name is None or (role := invited[name].role) is None:
            return
        seen = Teammate(name, role, invited[name].has_link)
        confirm.button(
            "Issue a new link",
            of=name,
            question=f"Issue a new link for {name}?",
            consequence="Any earlier link stops working at once. Their labels are kept.",
            act=partial(_issue, name, role, seen),
        )
        if seen.has_link:
            confirm.button(
                "Revoke the link",
                of=name,
                question=f"Revoke the link of {name}?",
                consequence="It stops working at once. Their labels are kept.",
                act=partial(_revoke, name),
            )


def labelling_settings() -> None:
    access, seats_key = visit.access(), visit.study_key("seats")
    # The fields outlast a change made elsewhere, and so must the settings that they began from.
    if seats_key not in st.session_state:
        st.session_state[_SEEN] = access.study()
    study = st.session_state[_SEEN]
    with st.form("labelling_settings", border=False):
        count = st.number_input(
            "Annotators for each item",
            1,
            studies.MAX_ANNOTATORS_PER_ITEM,
            study.annotators_per_item,
            help="The sample is shared out among however many you invite.",
            width=240,
            key=seats_key,
        )
        shown = st.multiselect(
            "Metadata that annotators and judges may see",
            dict.fromkeys([*visit.cached(studies.metadata_columns), *study.shown_metadata]),
            study.shown_metadata,
            placeholder="None",
            help="A column that hints at the system or at a verdict would end the blinding.",
            key=visit.study_key("shown_metadata"),
        )
        if not st.form_submit_button("Save settings"):
            return
        try:
            studies.configure(access, annotators_per_item=count, shown_metadata=shown, seen=study)
        except ChangedMeanwhileError as change:
            st.session_state[_SEEN] = change.current
            text.callout(f"{change} {settings_sentence(st.session_state[_SEEN])}", "warning")
        else:
            st.session_state[_SEEN] = access.study()
            visit.finish_with("Settings saved.")


def _issued() -> list[tuple[str, str]]:
    return st.session_state.setdefault(_ISSUED, [])


def _invite(name: str, role: Role) -> None:
    known = invites.find_teammate(visit.access(), name)
    if known is None:
        visit.finish_with(_issue(name, role, None))
    else:
        confirm.ask(
            "Yes, it is the same person",
            question=f"Is this {known.name}, who is already in the study?",
            consequence=is_this(known, role),
            act=partial(_issue, known.name, role, known),
        )


def _issue(name: str, role: Role, seen: Teammate | None) -> str:
    issued, address = _issued(), visit.address()
    with visit.uninterrupted() as access:
        link = invites.invite_as_seen(access, name, role, address, seen=seen)
        issued.append((clean_name(name, "a person"), link))
    return f"Created a link for {name}."


def _revoke(name: str) -> str:
    invites.revoke(visit.access(), name)
    return f"The link of {name} no longer works."
