"""Each system's figures and the result of a comparison, for the page, the terminal and JSON."""

from collections.abc import Callable, Iterator

from workbench.analysis.systems.comparison import Comparison
from workbench.analysis.systems.figures import Figure, System
from workbench.analysis.systems.report import SystemsReport
from workbench.domain.phrases import counted, decimal, in_words, percent
from workbench.domain.systems import Measure, Result
from workbench.presentation import tabulate
from workbench.presentation.section import Block, Heading, Json, Paragraph, as_json, as_warnings
from workbench.presentation.systems.caveats import notes, warnings, worded_caveats
from workbench.presentation.systems.drawing import draw_json, progress_sentence
from workbench.presentation.systems.wording import NOUNS, amount, signed
from workbench.presentation.tabulate import FigureTable
from workbench.stats.pass_rate import FEWEST_PROMPTS

PEOPLE, JUDGE = "As people would judge", "The judge alone"
ONE_SYSTEM = "There are no two systems to compare yet."
HOW_TO_COMPARE = (
    "Import the outputs of a second model or release, best for the same prompts, and give that "
    "system a name (--set system=NAME). Its file may have the same ids as the first. A column "
    'headed "system" does as well.'
)
HOW_TO_COMPARE_PAIRS = (
    'Import the pairs with what wrote each output, in columns headed "system_a" and "system_b". '
    "Pairs that the study already has gain those columns."
)
_WORSE_LISTED = 10


def headline(report: SystemsReport) -> str:
    if compared := report.comparison:
        return result_sentence(compared)
    if len(report.systems) < 2:
        return ONE_SYSTEM
    noun = NOUNS[report.evidence.measures[0]]
    return f"The {noun} of each of {len(report.systems):,} systems, as people would judge it."


def result_sentence(compared: Comparison) -> str:
    new, old, measure = compared.candidate, compared.baseline, compared.measure
    found, noun = compared.difference, NOUNS[measure]
    if found.value is None or found.low is None or found.high is None:
        return f"Undecided: {_why_no_difference(compared)}"
    gap = f"{signed(found.value, measure)}{' points' * (not measure.is_level)}"
    gap += f" (95% interval {signed(found.low, measure)} to {signed(found.high, measure)})"
    figure = f"As people would judge it, the difference in {noun} is {gap}."
    margin = amount(compared.margin * compared.span, measure)
    match compared.result:
        case Result.BETTER:
            return f"Better: {new} is ahead of {old}. {figure}"
        case Result.WORSE:
            return f"Worse: {new} is behind {old}. {figure}"
        case Result.NO_WORSE:
            return f"No worse: if {new} is behind {old} at all, it is by under {margin}. {figure}"
    return f"Undecided: {new} may be ahead of {old}, or over {margin} behind. {figure}"


def _why_no_difference(compared: Comparison) -> str:
    if compared.evidence.hand_picked:
        return "the items were hand-picked, so there are only the judge's raw figures."
    if compared.waiting:
        return "people have yet to finish the labels that were drawn for this comparison."
    labelled = (side.outputs(compared.measure).labelled for side in compared.sides)
    counts = zip((compared.baseline, compared.candidate), labelled, strict=True)
    lacking = [name for name, count in counts if count < FEWEST_PROMPTS]
    if len(lacking) == 1:
        return f"{lacking[0]} needs blind labels on a random sample of its own outputs."
    return (
        f"{compared.candidate} and {compared.baseline} each need blind labels on a random sample "
        "of their own outputs. Until then there are only the judge's raw figures."
    )


def pairing_sentence(compared: Comparison) -> str:
    labels = " and ".join(
        f"{side.outputs(compared.measure).labelled:,} of {name}'s"
        for side, name in zip(compared.sides, (compared.baseline, compared.candidate), strict=True)
    )
    how = (
        f"Paired on {counted(len(compared.shared), 'prompt')}"
        if len(compared.shared)
        else "The two share few prompts or none, so they are estimated apart, and some of the "
        "difference may come from the prompts"
    )
    return f"{how}. Labelled outputs: {labels}."


def systems_table(report: SystemsReport) -> FigureTable:
    evidence = report.evidence
    rows = [
        {"System": each.name}
        | _cells(each)
        | {"Outputs": len(each.sampled.rows), "Labels used": _first(each).corrected.n}
        for each in report.systems
    ]
    note = (
        f"The judge is {evidence.judge.name}. A corrected figure allows for its mistakes, going by "
        "blind labels on that system's own outputs."
    )
    ties = "A tie is half a win." * (Measure.WIN_RATE in evidence.measures)
    drawn = [*map(_labels_used, report.systems)]
    return tabulate.tabulate("systems", rows, note, *drawn, ties, "Brackets hold 95% intervals.")


def _labels_used(system: System) -> str:
    """A draw takes the place of the study's sample, so the count may fall when one ends."""
    draw, used = system.sampled.source.draw, _first(system).corrected.n
    labelled = system.sampled.labelled(next(iter(system.figures)))
    if draw is None or used >= labelled:
        return ""
    return (
        f"{system.name} has {labelled:,} labelled outputs, and goes by the {used:,} in draw "
        f"{draw.number}, which sampled both systems together."
    )


def differences_table(compared: Comparison) -> FigureTable:
    rows = [
        {
            "Figure": NOUNS[measure].capitalize() + ", in points" * (not measure.is_level),
            PEOPLE: tabulate.Figure(figure.corrected, _signer(measure)),
            JUDGE: tabulate.Figure(figure.raw, _signer(measure)),
        }
        for measure, figure in compared.differences.items()
    ]
    about = f"{compared.candidate} less {compared.baseline}."
    return tabulate.tabulate("difference", rows, about, pairing_sentence(compared))


def worse_sentence(compared: Comparison) -> str:
    if not len(compared.shared):
        return "The two systems answered different prompts, so there are none to set side by side."
    worse = compared.worse
    by_people = sum(each.by_people for each in worse)
    bases = {"people's labels": by_people, "the judge, which may be wrong": len(worse) - by_people}
    how = in_words(f"{count:,} by {basis}" for basis, count in bases.items() if count)
    found = (
        f"{compared.candidate} did worse on {counted(len(worse), 'prompt')}: {how}."
        if worse
        else f"No label or verdict so far has {compared.candidate} doing worse on a prompt."
    )
    hidden = counted(len(compared.hidden), "prompt")
    unread = f" Not looked at: {hidden}, held out or still being labelled."
    return found + unread * bool(len(compared.hidden))


def outline(report: SystemsReport) -> Iterator[Block]:
    yield Paragraph(headline(report), "lead")
    yield from as_warnings(warnings(report))
    compared = report.comparison
    if compared and compared.waiting:
        yield Paragraph(progress_sentence(compared.waiting))
    if report.systems:
        yield systems_table(report)
    if compared:
        if compared.has_figures:
            yield differences_table(compared)
        yield Heading(2, "Prompts that got worse")
        yield Paragraph(worse_sentence(compared))
        if compared.worse:
            yield _worse_table(compared)
    if small_print := notes(report):
        yield Heading(2, "Keep in mind")
        yield from (Paragraph(note, "note") for note in small_print)


def to_json(report: SystemsReport) -> Json:
    evidence, compared = report.evidence, report.comparison
    about = {"criterion": evidence.criterion.name, "judge": evidence.judge.name}
    about |= {"version": evidence.judge.version, "measure": evidence.measures[0].value}
    keys = "baseline candidate margin difference judge_difference level_difference result"
    keys += " paired_prompts judge_is_uneven judge_misleads worse draw"
    return {
        **about,
        "systems": {each.name: _system_json(each) for each in report.systems},
        **(_comparison_json(compared) if compared else dict.fromkeys(keys.split())),
        "caveats": [
            {"code": caveat.code.value, "counts": caveat.counts, "message": message}
            for caveat, message in worded_caveats(report)
        ],
    }


def _system_json(system: System) -> Json:
    rate = next((f for measure, f in system.figures.items() if not measure.is_level), None)
    level = system.figures.get(Measure.MEAN_LEVEL)
    return {
        "outputs": len(system.sampled.rows),
        "pass_rate": rate and as_json(rate.corrected),
        "judge_rate": rate and as_json(rate.raw),
        "mean_level": level and as_json(level.corrected),
        "judge_level": level and as_json(level.raw),
    }


def _comparison_json(compared: Comparison) -> Json:
    level = compared.differences.get(Measure.MEAN_LEVEL)
    return {
        "baseline": compared.baseline,
        "candidate": compared.candidate,
        "margin": compared.margin,
        "difference": as_json(compared.difference),
        "judge_difference": as_json(compared.differences[compared.measure].raw),
        "level_difference": level and as_json(level.corrected),
        "result": compared.result.value,
        "paired_prompts": len(compared.shared),
        "judge_is_uneven": bool(compared.favours),
        "judge_misleads": compared.judge_misleads,
        "worse": [
            {"baseline": each.ids[0], "candidate": each.ids[1], "by_people": each.by_people}
            for each in compared.worse
        ],
        "draw": draw_json(compared.draws[-1]) if compared.draws else None,
    }


def _worse_table(compared: Comparison) -> FigureTable:
    rows = [
        {"Baseline's item": old, "Candidate's item": new, "By": "people" if by_people else "judge"}
        for _, _, (old, new), by_people in compared.worse[:_WORSE_LISTED]
    ]
    note = "The Systems page shows them side by side, and --json lists them all."
    return tabulate.tabulate("worse", rows, note)


def _cells(system: System) -> dict[str, object]:
    cells: dict[str, object] = {}
    for measure, figure in system.figures.items():
        title, write = NOUNS[measure].capitalize(), decimal if measure.is_level else percent
        cells[f"{title}, corrected"] = tabulate.Figure(figure.corrected, write)
        cells[f"{title}, judge alone"] = tabulate.Figure(figure.raw, write)
    return cells


def _first(system: System) -> Figure:
    return next(iter(system.figures.values()))


def _signer(measure: Measure) -> Callable[[float], str]:
    return lambda value: signed(value, measure)
