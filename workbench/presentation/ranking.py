"""How a judge orders the outputs for each prompt."""

from collections.abc import Iterator

from workbench.analysis.groups.ranking import Ranking
from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.report import Report
from workbench.domain.phrases import counted, percent, with_interval
from workbench.presentation.section import (
    Block,
    Heading,
    Json,
    Paragraph,
    Section,
    as_json,
    as_warnings,
)


def ranking_headline(found: Ranking) -> str:
    if found.best_by_chance is None:
        return f"{found.concordance.reason} Label more outputs for the same prompts."
    return (
        f"The judge orders two outputs for one prompt as people do "
        f"{with_interval(found.concordance, percent)} of the time, where chance is 50%. Its top "
        f"output is one of their best {with_interval(found.best, percent)} of the time, where "
        f"chance is {percent(found.best_by_chance)}."
    )


def ranking_detail(found: Ranking) -> str:
    return (
        f"Compared on {found.concordance.n:,} of {counted(found.groups, 'group')}. Left out: "
        f"{found.people_tied:,} in which people rated all outputs the same, {found.unlabelled:,} "
        f"with under two labelled outputs, and {found.skipped:,} that the judge skipped."
    )


def ranking_warnings(found: Ranking) -> Iterator[str]:
    if found.skips_many_outputs:
        yield (
            f"The judge has no score for {found.unscored:,} of {counted(found.outputs, 'output')} "
            f"({percent(found.unscored / found.outputs)}). These figures say nothing of them."
        )
    if found.misses_many:
        yield (
            f"The judge scores all outputs the same in {found.missed:,} of the "
            f"{counted(found.concordance.n, 'group')} where people saw a difference."
        )
    if found.is_worse_than_chance:
        yield (
            "Within a prompt, the judge does worse than chance: it favours the "
            "outputs that people rated lower."
        )
    elif found.concordance.low is not None and not found.beats_chance:
        yield "Within a prompt, the judge is not shown to do better than chance."


def ranking_json(found: Ranking) -> Json:
    return as_json(
        found,
        without=("outputs", "unscored", "missed"),
        sentence=ranking_headline(found),
        detail=ranking_detail(found),
        warnings=list(ranking_warnings(found)),
    )


def _blocks(heading: Heading, found: Ranking | None) -> Iterator[Block]:
    if found:
        yield from (heading, Paragraph(ranking_headline(found)))
        yield from as_warnings(ranking_warnings(found))
        yield Paragraph(ranking_detail(found), "note")


def _rewards(report: Report) -> Iterator[Block]:
    for name, reward in report.rewards.items():
        yield from _blocks(Heading(2, f"The reward of {name}, over all criteria"), reward)


RANKING = Section[JudgeReport](
    "groups",
    lambda report: _blocks(Heading(4, "Order within each prompt"), report.ranking),
    lambda report: {"ranking": report.ranking and ranking_json(report.ranking)},
)
REWARDS = Section(
    "groups",
    _rewards,
    lambda report: {"rewards": {name: ranking_json(r) for name, r in report.rewards.items()}},
)
