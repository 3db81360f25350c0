import streamlit as st

from workbench.domain.phrases import counted
from workbench.web import navigation, text, visit
from workbench.web.views.card import card
from workbench.workflows.labelling import disputes
from workbench.workflows.status import study_status

labelling = visit.cached(study_status).labelling

with st.container(horizontal=True, vertical_alignment="center", key="above_card"):
    st.title("Disputes", width="content")
    text.aside(
        "Your answer is the final label. Names are hidden, the order is shuffled, "
        "and no verdict is shown. Splits between pass and fail come first."
    )

card("disputes", finished="No dispute is waiting.")

if labelling.left_disputed:
    text.prose(f"You could not settle {counted(labelling.left_disputed, 'item')}.")
    if st.button("Put them back in the queue"):
        disputes.reopen_unsettled(visit.access())
        visit.finish_with("They are back in the queue.")
navigation.link_to("agreement", "See how people and judges agree")
