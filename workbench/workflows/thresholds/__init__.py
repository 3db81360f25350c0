"""Choosing what a judge may decide alone."""

from workbench.workflows.thresholds.analysis import Analysis, History, analyse, obstacle_to
from workbench.workflows.thresholds.choice import Choice, choose, choose_widest, recommend
from workbench.workflows.thresholds.stored import (
    SavedPolicy,
    analyse_in_study,
    load_analysis,
    policy_in_force,
    read_history,
    read_policies,
    save_policy,
    saved_policies,
)

__all__ = [
    "Analysis",
    "Choice",
    "History",
    "SavedPolicy",
    "analyse",
    "analyse_in_study",
    "choose",
    "choose_widest",
    "load_analysis",
    "obstacle_to",
    "policy_in_force",
    "read_history",
    "read_policies",
    "recommend",
    "save_policy",
    "saved_policies",
]
