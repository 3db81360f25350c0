"""Who labels a study, how far they are, and how well each agrees with the others."""

from dataclasses import dataclass

import pandas as pd

from workbench.analysis.evidence import Evidence
from workbench.analysis.people import people_report
from workbench.domain.estimate import Estimate
from workbench.domain.study import Person, Role
from workbench.domain.teammate import Teammate


@dataclass(frozen=True)
class Member(Teammate):
    labels: int
    blind_labels: int
    items: int
    skips: int
    agreement: dict[str, Estimate]
    """For each criterion, kappa between their labels and others' on the same items."""


@dataclass(frozen=True)
class Team:
    members: list[Member]
    annotators_per_item: int
    poorly_agreed: list[str]
    """The criteria on which people agree too little."""

    @property
    def annotators(self) -> list[Member]:
        return [m for m in self.members if m.has_link and m.role is Role.ANNOTATOR]


def gather_team(
    invited: dict[str, tuple[Person, bool]],
    evidence: list[Evidence],
    given: list[pd.DataFrame],
    seats: int,
) -> Team:
    """`given` holds each criterion's labels, on drawn items too. Agreement is on the sample."""
    own = [labels[~labels["final"]] for labels in given]
    responses = pd.concat(own or [pd.DataFrame(columns=["item_id", "annotator", "label", "blind"])])
    people = {each.criterion.name: people_report(each) for each in evidence}
    members = []
    for name in dict.fromkeys([*invited, *sorted(responses["annotator"].unique())]):
        person, has_link = invited.get(name, (None, False))
        theirs = responses[responses["annotator"] == name]
        answers = theirs[theirs["label"].notna()]
        members.append(
            Member(
                name=name,
                role=person.role if person else None,
                has_link=has_link,
                labels=len(answers),
                blind_labels=int(answers["blind"].eq(True).sum()),
                items=answers["item_id"].nunique(),
                skips=len(theirs) - len(answers),
                agreement={
                    criterion: individual.kappa
                    for criterion, report in people.items()
                    for individual in report.individuals
                    if individual.name == name
                },
            )
        )
    poor = [criterion for criterion, report in people.items() if report.poor]
    return Team(members, seats, poor)
