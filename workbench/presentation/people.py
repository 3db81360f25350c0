"""People against each other."""

from collections.abc import Iterator

from workbench.analysis.people import FEWEST_TO_TELL, POOR_BELOW, STRONG_FROM, People
from workbench.analysis.report import CriterionReport
from workbench.domain.phrases import counted, with_interval
from workbench.presentation.section import Block, Heading, Json, Paragraph, Section, as_json
from workbench.presentation.tabulate import Figure, FigureTable, share, tabulate

KAPPA = "Kappa is agreement beyond chance: 0 is guessing and 1 is perfect."
_MOST_PAIRS = 15


def people_headline(people: People) -> str:
    overall = people.alpha
    if not people.labelled:
        return "Nobody has labelled an item yet."
    if not overall.n:
        return "No item has two people's labels, so how far people agree is not known."
    shared = counted(overall.n, "item")
    if overall.value is None:
        return (
            f"People gave one and the same answer on the {shared} that they share, "
            "so their agreement cannot be told from chance."
        )
    figure = f"agreement beyond chance is {with_interval(overall)} on {shared}"
    if people.poor:
        return f"People agree poorly: {figure}. Mend the criteria before blaming the judge."
    if overall.n < FEWEST_TO_TELL:
        return f"It is too early to say how far people agree: {figure}."
    verb = "agree" if (overall.low or 0) >= POOR_BELOW else "seem to agree"
    return f"People {verb} {'well' if overall.value >= STRONG_FROM else 'fairly well'}: {figure}."


def pairs_table(people: People, most: int | None = None) -> FigureTable:
    rows = [
        {
            "People": f"{pair.a} and {pair.b}",
            "Shared items": pair.kappa.n,
            "Same answer": share(pair.agreement),
            "Kappa": Figure(pair.kappa),
            "Weighted kappa": Figure(pair.weighted_kappa),
            "Only one answered": pair.not_shared,
        }
        for pair in people.pairs[:most]
    ]
    tie_breaking = [
        f"{person.name} mostly broke ties, and so saw the hardest items and scores low."
        for person in people.individuals
        if person.tie_breaker
    ]
    rest = len(people.pairs) - len(rows)
    left_out = f"Left out: {counted(rest, 'pair')} with fewer shared items." if rest else ""
    return tabulate("annotator-pairs", rows, KAPPA, *tie_breaking, left_out)


def labelling_summary(people: People) -> str:
    counts = {
        "disputed": people.disputed,
        "split between pass and fail": (
            people.disputed_on_passing if people.disputed_on_passing != people.disputed else 0
        ),
        "settled": people.adjudicated,
        "with a lone label": people.lone,
    }
    among = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    summary = (
        f"{counted(people.labelled, 'item')} labelled{f', of which {among}' if among else ''}."
    )
    if people.skipped:
        summary += f' People answered "can\'t tell" {counted(people.skipped, "time")}.'
    if people.alpha.value is not None:
        summary += " The overall figure is Krippendorff's alpha, which reads like kappa."
    return summary


def _blocks(part: CriterionReport) -> Iterator[Block]:
    yield Heading(3, "People against each other")
    yield Paragraph(people_headline(part.people), "lead")
    if part.people.labelled:
        yield Paragraph(labelling_summary(part.people), "note")
    if part.people.pairs:
        yield pairs_table(part.people, _MOST_PAIRS)


def _json(part: CriterionReport) -> Json:
    return {"annotators": as_json(part.people, headline=people_headline(part.people))}


PEOPLE = Section("agreement", _blocks, _json)
