import streamlit as st

from workbench.web import navigation, text, visit
from workbench.web.bias_charts import bias_chart
from workbench.web.views.bias import ask_provenance, show_finding
from workbench.web.views.pickers import pick_judged
from workbench.web.views.plot import plot
from workbench.workflows.bias import load_bias

st.title("Bias")
judged = pick_judged()
bias = visit.cached(load_bias, judged.criterion.name, judged.judge.reference)
text.headline(bias.headline)
for warning in bias.warnings:
    text.callout(warning, "warning")
if any(finding.effect.value is not None for finding in bias.findings.values()):
    plot(bias_chart(bias), "The size of each bias, with its 95% interval.")
    text.aside(
        "Lines and brackets are 95% intervals, and a point is one in a hundred. Right of 0, the "
        "judge favours the first, the longer or its own output. A wide line rules little out."
    )
for title, finding in bias.findings.items():
    show_finding(judged, title, finding)
ask_provenance(judged)
navigation.link_to("groups", "See how it ranks the outputs for one prompt")
