"""Deciding over HTTP: tokens, a request to try, and what was last decided."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.domain.decision import DEFAULT_AUDIT_SHARE
from workbench.domain.judge import JudgeVersion
from workbench.domain.live import Token
from workbench.domain.phrases import moment
from workbench.domain.policy import Policy, Zone
from workbench.presentation.live import curl_commands, example_output, hold_sentence, token_summary
from workbench.presentation.thresholds.saved import lapse_warning
from workbench.web import confirm, navigation, openapi, text, visit
from workbench.web.tables import height_for
from workbench.workflows.live import tokens
from workbench.workflows.live.messages import Standing
from workbench.workflows.thresholds.policies import latest_policies, saved_policies
from workbench.workflows.triage.deciding import triager_for

_ISSUED = "issued_tokens"
RECENT = 20


def show_warnings(working: list[Token]) -> None:
    in_use = {each.judge for each in working}
    lapsed = [
        each.policy
        for each in latest_policies(visit.cached(saved_policies))
        if each.policy.has_lapsed and not each.stale and in_use & _names(each.policy)
    ]
    holds = visit.cached(tokens.holds_on, tuple(dict.fromkeys(each.judge for each in working)))
    high_stakes = visit.access().study().high_stakes
    for policy in lapsed:
        is_deciding = not high_stakes and _names(policy) & (in_use - holds.keys())
        still = " The policy is still deciding." if is_deciding else ""
        text.callout(lapse_warning(policy) + still, "error" if is_deciding else "warning")
    for judge, hold in holds.items():
        text.callout(hold_sentence(judge, hold), "warning")
    if lapsed or holds:
        navigation.link_to("monitor", "See it on Monitor")


def _names(policy: Policy) -> set[str]:
    """What a token may call its judge."""
    return {policy.judge, f"{policy.judge}@{policy.version}"}


def show_recent(recent: list[Standing]) -> None:
    if recent:
        rows = pd.DataFrame(map(_row, recent))
        st.dataframe(rows, hide_index=True, height=height_for(len(rows)))
    st.button("Look for new decisions")


def connect(working: list[Token], judges: dict[str, JudgeVersion]) -> None:
    if working or judges:
        st.subheader("Tokens")
    with st.container():
        for token in working:
            _token(token)
    if judges:
        _form(list(dict.fromkeys(judge.name for judge in judges.values())))
    if working and judges:
        st.subheader("Requests to try")
        with text.errors_shown():
            _example(working[-1])


def _row(each: Standing) -> dict[str, str]:
    final = f"{each.action}, by the {each.decided_by}"
    return {
        "Posted": moment(each.posted_at),
        "Id": each.id,
        "Decision": each.first_action + ", audited" * each.audit,
        "Final": "waiting" if each.action is Zone.REVIEW else final,
        "Reason": each.reason,
    }


def _token(token: Token) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.prose(token_summary(token))
        confirm.button(
            "Revoke",
            of=token.id,
            question=f"Revoke the token {token.name}?",
            consequence="Its application's next request is refused. Its decisions are kept.",
            act=partial(_revoke, token),
        )
    if secret := _secret_of(token):
        st.code(secret, language=None, wrap_lines=True)
        text.aside("Copy it now: only its hash is kept, so it is gone once you reload.")


def _form(judges: list[str]) -> None:
    # Each token starts a new form, so a second press goes nowhere.
    issued = _issued()
    with (
        st.form(f"token_{len(issued)}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input("Application's name", width=220)
        judge = st.selectbox("Decided by", judges, width=200)
        audited = st.number_input(
            "Audit (%)",
            0,
            100,
            round(100 * DEFAULT_AUDIT_SHARE),
            help="The share of automated decisions that is drawn at random for people to check.",
            width=150,
        )
        submitted = st.form_submit_button("Create token", type="primary")
    if submitted:
        with text.errors_shown():
            with visit.uninterrupted() as access:
                secret = tokens.create_token(access, name, judge, audited / 100)
                issued[tokens.find_token(access, name).id] = secret
            visit.finish_with("Created the token.")


def _example(token: Token) -> None:
    triager = visit.cached(triager_for, token.judge)
    governed = [(triager.rubric[key], policy) for key, policy in triager.policies.items()]
    body = example_output(governed, triager.texts)
    post, fetch = curl_commands(visit.address(), visit.study_name(), _secret_of(token), body)
    may_ask = " Leave out the verdicts, and the server asks the judge."
    text.prose(
        "Post an output. It is stored and reviewed like any other, so test with a separate token, "
        "and delete that token's batch afterwards." + may_ask * bool(triager.judge.definition)
    )
    st.code(post, language=None, wrap_lines=True)
    text.prose("Fetch the final decisions, with the cursor from the last reply.")
    st.code(fetch, language=None, wrap_lines=True)
    st.link_button("OpenAPI description", visit.address() + openapi.DESCRIPTION)


def _issued() -> dict[int, str]:
    return st.session_state.setdefault(_ISSUED, {})


def _secret_of(token: Token) -> str | None:
    return _issued().get(token.id)


def _revoke(token: Token) -> str:
    tokens.revoke_token(visit.access(), token)
    return f"The token {token.name} no longer works."
