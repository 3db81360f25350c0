"""The one report object behind the pages, the terminal, the JSON and the HTML file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from workbench.analysis.bias.least_biased import LeastBiased, least_biased
from workbench.analysis.caveats import Caveat, evidence_caveats
from workbench.analysis.comparison import Comparison, compare
from workbench.analysis.evidence import Evidence, Judged
from workbench.analysis.groups.best_grader import BestGrader, best_grader
from workbench.analysis.groups.grades import Grades, grade
from workbench.analysis.groups.ranking import Ranking
from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.matched import only_passes_or_fails
from workbench.analysis.monitoring.trend import Trend
from workbench.analysis.people import People, people_report
from workbench.analysis.systems.comparison import Comparison as SystemsComparison
from workbench.analysis.thresholds.analysis import Analysis
from workbench.analysis.thresholds.frontier import looser_promise
from workbench.analysis.thresholds.remedies import (
    PoolOf,
    Remedies,
    no_pool,
    remedies,
    sides_to_remedy,
)
from workbench.domain.policy import SavedPolicy, Zone
from workbench.domain.rubric import Criterion


@dataclass(frozen=True, eq=False)
class CriterionReport:
    evidence: Evidence
    judges: Mapping[str, JudgeReport]
    """By the name to show."""
    stale_policies: Sequence[SavedPolicy] = ()
    """Their judges may not have answered the criterion as it is worded now."""
    pool_of: PoolOf = no_pool

    @property
    def criterion(self) -> Criterion:
        return self.evidence.criterion

    @cached_property
    def people(self) -> People:
        return people_report(self.evidence)

    @cached_property
    def caveats(self) -> list[Caveat]:
        return evidence_caveats(self.evidence, self.people)

    @cached_property
    def comparison(self) -> Comparison | None:
        rivals = {name: report for name, report in self.judges.items() if report.agreement.n}
        on_passing = any(only_passes_or_fails(report.judged) for report in rivals.values())
        return compare(rivals, on_passing=on_passing) if len(rivals) > 1 else None

    @cached_property
    def least_biased(self) -> LeastBiased | None:
        return least_biased(self.judges) if len(self.judges) > 1 else None

    @cached_property
    def leader(self) -> str:
        """A judge with a policy in force leads, then the one that is certified for the most.

        Failing those, it is one with a draw under way, or else the nearest to a certificate.
        """
        return max(self.judges, key=lambda name: _promise(self.judges[name]))

    @cached_property
    def remedies(self) -> list[Remedies]:
        """For each side on which the leader has nothing certified."""
        choice = self.judges[self.leader].recommended if self.judges else None
        return self.remedies_for(choice.analysis) if choice else []

    def remedies_for(self, analysis: Analysis) -> list[Remedies]:
        judges = [report.judged for report in self.judges.values()]
        pool_of = cache(self.pool_of)
        return [remedies(analysis, zone, pool_of, judges) for zone in sides_to_remedy(analysis)]


@dataclass(frozen=True, eq=False)
class Report:
    study: str
    criteria: list[CriterionReport]
    notice: str = ""
    trends: Sequence[Trend] = ()
    """By week, for each policy in use."""
    high_stakes: bool = False
    releases: Sequence[SystemsComparison] = ()
    """On each criterion, the two systems that were last drawn to be compared."""

    @cached_property
    def grades(self) -> dict[str, Grades]:
        answers: dict[str, list[Judged]] = {}
        for part in self.criteria:
            for name, report in part.judges.items():
                answers.setdefault(name, []).append(report.judged)
        return {name: grades for name, judged in answers.items() if (grades := grade(judged))}

    @property
    def rewards(self) -> dict[str, Ranking]:
        """For each judge that rates several criteria, the ranking by its mean rating."""
        return {name: each.reward for name, each in self.grades.items() if each.human.shape[1] > 1}

    @cached_property
    def best_grader(self) -> BestGrader | None:
        return best_grader(self.grades)


def _promise(report: JudgeReport) -> tuple[bool, float, bool, float, float]:
    card = report.agreement.pass_fail or report.agreement.exact
    looser = report.recommended and looser_promise(report.recommended.analysis, Zone.ACCEPT)
    draws = report.recommended.analysis.attempts.values() if report.recommended else ()
    policy = report.saved.policy if report.saved and not report.saved.stale else None
    return (
        # One that audits have refuted is at work, and must not drop out of sight.
        policy is not None and (not policy.has_lapsed or bool(policy.refuted_zones)),
        report.recommended.automated if report.recommended else -1,
        any(attempt.is_under_way for on_side in draws for attempt in on_side),
        -looser.max_error if looser else -1,
        (card.kappa.value or 0) if card else -1,
    )
