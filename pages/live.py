import streamlit as st

from workbench.web import navigation, text, visit
from workbench.web.views.triage.live import RECENT, connect, show_recent, show_warnings
from workbench.workflows.live.feed import recent_decisions
from workbench.workflows.live.tokens import list_tokens
from workbench.workflows.triage.deciding import judges_with_policies

st.title("Live")
judges = visit.cached(judges_with_policies)
tokens, recent = list_tokens(visit.access()), recent_decisions(visit.access(), RECENT)

with st.container():
    if not judges:
        text.headline("Live decisions need a saved policy for the criteria as they are worded now.")
        navigation.link_to("thresholds", "Choose thresholds")
    elif not tokens:
        text.headline("Give an application a token, and the saved policy will decide each output.")
    elif recent:
        text.headline("These are the latest outputs that applications have posted.")
    else:
        text.headline("Nothing has been posted yet. Try the request below.")
    show_warnings(tokens)
    if tokens or recent:
        show_recent(recent)
    (text.aside if tokens or recent else text.prose)(
        "An application posts outputs as it makes them, and is told to accept, review or reject "
        "each. Reviews and audits go straight to the annotators, and each day's decisions are a "
        "batch under Triage."
    )
connect(tokens, judges)
