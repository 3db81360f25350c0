import streamlit as st

from workbench.presentation.best_grader import BEST_GRADER, best_grader_headline, best_grader_table
from workbench.presentation.ranking import (
    REWARDS,
    ranking_detail,
    ranking_headline,
    ranking_warnings,
)
from workbench.presentation.report import STUDY_SECTIONS
from workbench.web import navigation, text, visit
from workbench.web.bias_charts import ranking_chart
from workbench.web.views.grouping import offer_grouping
from workbench.web.views.groups import (
    caveats_on_judge,
    show_groups,
    show_rankings,
    titled_rankings,
)
from workbench.web.views.pickers import pick_any_judge
from workbench.web.views.plot import plot
from workbench.web.views.report.common import (
    show_ending,
    show_serious,
    show_table,
)
from workbench.web.views.report.sections import show_sections
from workbench.workflows.groups import load_grades
from workbench.workflows.reporting import load_graders

st.title("Groups")
offer_grouping()
report = visit.cached(load_graders)
compared = report.best_grader
if compared:
    text.headline(best_grader_headline(compared))
    on_leader = caveats_on_judge(compared.standings[0].judge, compared.criteria)
    show_serious(on_leader)
    show_table(best_grader_table(compared))
    st.header("One judge at a time")
judge = pick_any_judge(compared.standings[0].judge if compared else None)
grades = visit.cached(load_grades, judge.reference)
if grades is None:
    text.headline("There are no groups of outputs for this judge to rank.")
    text.prose(
        "Reinforcement fine-tuning learns from how a judge orders several outputs for one "
        "prompt. To check that, import items with a group column that those outputs share, and "
        "grade them on a scale, or on a criterion that says which answers pass."
    )
else:
    (text.prose if compared else text.headline)(ranking_headline(grades.reward))
    caveats = caveats_on_judge(judge.reference, grades.criteria)
    show_serious(caveat for caveat in caveats if not compared or caveat not in on_leader)
    for warning in ranking_warnings(grades.reward):
        text.callout(warning, "warning")
    if 2 * grades.reward.unlabelled > grades.reward.groups:
        text.prose(
            "Most groups still lack labels. Items that come in a random order make "
            "groups fill up late: to finish sooner, draw a smaller sample by whole groups."
        )
        navigation.link_to("label", "Go on labelling")
        navigation.link_to("sample", "Draw a sample")
    if grades.reward.concordance.value is not None:
        plot(ranking_chart(titled_rankings(grades)), "Agreement on order, with its 95% interval.")
    show_rankings(titled_rankings(grades))
    text.aside(
        "The order within a prompt is what best-of-n selection and GRPO use. The reward is the "
        "mean of the criteria's ratings, each from 0 to 1. Two outputs that the judge ties count "
        f"as half in the same order. Brackets hold 95% intervals. "
        f"{ranking_detail(grades.reward)}"
    )
    st.subheader("Each group, worst first")
    text.aside(
        "Outputs are in people's order, which is by the annotators' mean even where a dispute was "
        "settled. An output's advantage is its "
        "reward less the group's mean, in standard deviations."
    )
    show_groups(grades)
    show_sections("groups", STUDY_SECTIONS, report, BEST_GRADER, REWARDS)
    show_ending(caveats)
    navigation.link_to("thresholds", "Choose what it may decide alone")
