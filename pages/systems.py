import streamlit as st

from workbench.domain.rubric import Kind
from workbench.presentation.systems import findings
from workbench.presentation.systems.caveats import notes, warnings
from workbench.web import navigation, text, visit
from workbench.web.bias_charts import difference_chart
from workbench.web.views.data.problems import without_options
from workbench.web.views.pickers import pick_criterion, pick_judge
from workbench.web.views.plot import plot
from workbench.web.views.report.common import show_table
from workbench.web.views.systems.choosing import pick_comparison
from workbench.web.views.systems.drawing import offer_draw
from workbench.web.views.systems.worse import show_worse
from workbench.workflows.systems.comparing import count_systems

st.title("Systems")
opening, controls = st.container(), st.container(horizontal=True)
with controls:
    criterion = pick_criterion()
    judge = pick_judge(criterion)
if visit.cached(count_systems, criterion.name) < 2:
    with opening:
        text.headline(findings.ONE_SYSTEM)
    is_pairwise = criterion.kind is Kind.PAIRWISE
    how = findings.HOW_TO_COMPARE_PAIRS if is_pairwise else findings.HOW_TO_COMPARE
    text.prose(without_options(how))
    navigation.link_to("data", "Import a release")
    st.stop()
if judge is None:
    with opening:
        text.headline(f'No judge has answered "{criterion.name}" yet.')
    navigation.link_to("judges", "Run a judge")
    st.stop()

report = pick_comparison(criterion, judge, opening)
with opening:
    text.headline(findings.headline(report))
for warning in warnings(report):
    text.callout(warning, "warning")
if compared := report.comparison:
    if compared.difference.value is not None and not compared.measure.is_level:
        chart = difference_chart(compared.differences[compared.measure], compared.margin)
        plot(chart, "The difference with its 95% interval, corrected and by the judge alone.")
    offer_draw(compared)
st.header("Each system")
show_table(findings.systems_table(report))
if compared and compared.has_figures:
    st.header("The difference")
    show_table(findings.differences_table(compared))
if small_print := notes(report):
    st.header("Keep in mind")
    text.asides(small_print)
if compared:
    st.header("Prompts that got worse")
    text.prose(findings.worse_sentence(compared))
    show_worse(compared)
