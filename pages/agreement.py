import streamlit as st

from workbench.presentation.agreement import AGREEMENT, agreement_headline
from workbench.presentation.alt_test import ALT_TEST
from workbench.presentation.people import people_headline
from workbench.presentation.report import JUDGE_SECTIONS
from workbench.presentation.slices import SLICES
from workbench.web import navigation, text
from workbench.web.views.pickers import pick_report
from workbench.web.views.report.agreement import show_judge
from workbench.web.views.report.cached import caveats_on, criterion_report
from workbench.web.views.report.checks import (
    show_alt_test,
    show_slices,
)
from workbench.web.views.report.common import show_ending, show_opening
from workbench.web.views.report.sections import show_sections

st.title("Agreement")
report = pick_report()
people = criterion_report(report.criterion.name).people
if not people.labelled:
    text.headline("Nobody has labelled an item yet, so there is nothing to hold a judge to.")
    navigation.link_to("team", "Get the items labelled")
    st.stop()

caveats = caveats_on(report.criterion.name, report)
show_opening(agreement_headline(report), people, caveats)
if people.poor:
    navigation.link_to("people", "See where people differ")
else:
    text.aside(people_headline(people))
show_judge(report, repeat_headline=people.poor)
if report.agreement.exact or report.agreement.pass_fail:
    show_slices(report.judged)
    show_alt_test(report)
show_sections("agreement", JUDGE_SECTIONS, report, AGREEMENT, SLICES, ALT_TEST)
show_ending(caveats)
if report.bands:
    navigation.link_to("calibration", "See what its probabilities are worth")
navigation.link_to("improve", "Improve it from its mistakes")
navigation.link_to("thresholds", "Choose what it may decide alone")
