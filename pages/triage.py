import streamlit as st

from workbench.web import navigation, text, visit
from workbench.web.views.triage import high_stakes_toggle, pick_batch, show_batch, triage_form
from workbench.workflows.triage.batches import list_batches
from workbench.workflows.triage.deciding import judges_with_policies
from workbench.workflows.triage.results import batch_result

st.title("Triage")
judges = visit.cached(judges_with_policies)
batches = list_batches(visit.access())

if batches:
    headline = st.container()
    batch = pick_batch(batches)
    result = visit.cached(batch_result, batch)
    with headline:
        text.headline(result.sentence)
    show_batch(batch, result)
elif judges:
    text.headline("Upload new outputs, and the saved policy will accept, review or reject each.")
else:
    text.headline("Triage needs a saved policy for the criteria as they are worded now.")

if judges:
    # The key changes with each batch, which empties the form once it has been used.
    key = f"triage_{batches[0].id if batches else 0}"
    with st.expander("Triage a file", expanded=not batches, key=key), text.errors_shown():
        triage_form(judges, key)
else:
    navigation.link_to("thresholds", "Choose thresholds")
high_stakes_toggle()
