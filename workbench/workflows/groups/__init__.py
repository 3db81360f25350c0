"""A judge as a grader for reinforcement fine-tuning: how it orders each prompt's outputs."""

from workbench.workflows.groups.grades import Grades, grade, load_grades
from workbench.workflows.groups.inspection import inspect_group, worst_groups
from workbench.workflows.groups.ranking import Ranking, rank_on_criterion

__all__ = [
    "Grades",
    "Ranking",
    "grade",
    "inspect_group",
    "load_grades",
    "rank_on_criterion",
    "worst_groups",
]
