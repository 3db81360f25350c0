import streamlit as st

from workbench.domain.phrases import counted
from workbench.presentation.labelling import blindness_sentence, progress_sentence
from workbench.web import navigation, text, visit
from workbench.web.views import team as views
from workbench.workflows.status import study_status
from workbench.workflows.team import load_team

st.title("Team")
team = visit.cached(load_team)
status = visit.cached(study_status)
labelling = status.labelling
wanted, invited = team.annotators_per_item, len(team.annotators)
at_work = sum(bool(member.labels) for member in team.members)

text.headline(progress_sentence(labelling))
is_alone = not invited and labelling.closed < labelling.begun
if labelling.begun and labelling.sample:
    st.progress((labelling.labelled if is_alone else labelling.complete) / labelling.sample)
if is_alone and labelling.begun == labelling.sample:
    text.callout(
        "That is enough to measure a judge. More annotators would show how far people agree."
    )
elif max(invited, at_work) < wanted and labelling.closed < max(labelling.sample, 1):
    text.callout(
        f"Each item goes to {counted(wanted, 'annotator')}, so invite {wanted - invited} more. "
        "Working alone? Label ten items yourself, and compare a judge with them at once."
    )
if (step := status.next_step) and step.page == "sample":
    text.callout(step.state, "warning")
    navigation.link_to(step.page, step.action)

if team.poorly_agreed:
    text.callout(
        f"People agree poorly on {', '.join(team.poorly_agreed)}. "
        "Mend the criteria before blaming the judge.",
        "warning",
    )
    navigation.link_to("criteria", "Read the disputed items and their notes")

st.subheader("Invite")
views.invite_form(team)

if team.members:
    st.subheader("People")
    views.members_table(team)
    if any(member.labels for member in team.members):
        text.prose(blindness_sentence(team))
        text.aside(
            "A label is blind when it was made through an annotator's link, by someone who never "
            "had a lead's. Their browser is sent no other label, note, verdict or system name."
        )
    views.manage_links(team)

with st.expander("Labelling settings"):
    views.labelling_settings()

if labelling.to_settle:
    navigation.link_to("disputes", "Settle the disputes")
navigation.link_to("label", "Label some items yourself")
if not labelling.begun:
    navigation.link_to("data", "Upload labels that you already have")
