"""Several judges side by side."""

from collections.abc import Iterator

from workbench.analysis.groups.best_grader import BestGrader
from workbench.analysis.report import Report
from workbench.domain.phrases import counted, in_words, percent, with_interval
from workbench.presentation.bias import points
from workbench.presentation.ranking import ranking_json
from workbench.presentation.section import Block, Heading, Json, Paragraph, Section, as_json
from workbench.presentation.tabulate import Figure, FigureTable, share, tabulate


def best_grader_headline(found: BestGrader) -> str:
    best, *others = standings = found.standings
    if not best.ranking.beats_chance:
        harmful = [s.judge for s in standings if s.ranking.is_worse_than_chance]
        worse = f" Worse than chance: {in_words(harmful)}." * bool(harmful)
        return f"No judge is shown to order a prompt's outputs better than chance.{worse}"
    skipping = [s for s in others if s.ranking.skips_many_groups > best.ranking.skips_many_groups]
    among = "Of the judges that score nearly every group, " if skipping else ""
    sentences = [
        f"{among}{best.judge} orders a prompt's outputs most like people: "
        f"{with_interval(best.ranking.concordance, percent)} of the time, where chance is 50%."
    ]
    rivals = [s for s in others if s not in skipping]
    if close := [s.judge for s in rivals if not s.is_clearly_behind]:
        sentences.append(f"These groups cannot tell it apart from {in_words(close, 'or')}.")
    elif rivals:
        sentences.append("Its lead is more than chance would explain.")
    harmful = [s.judge for s in standings if s.ranking.is_worse_than_chance]
    weak = [s.judge for s in standings if not s.ranking.beats_chance]
    if guessing := [name for name in weak if name not in harmful]:
        sentences.append(f"Not shown to beat chance: {in_words(guessing)}.")
    if harmful:
        sentences.append(f"Worse than chance: {in_words(harmful)}.")
    sentences += [
        f"The judge {s.judge} skips {s.ranking.skipped:,} of "
        f"{counted(s.ranking.groups, 'group')}, and scores "
        f"{percent(s.ranking.concordance.value or 0)} on the rest."
        for s in standings
        if s.ranking.skips_many_groups
    ]
    return " ".join(sentences)


def best_grader_table(found: BestGrader) -> FigureTable:
    rows = [
        {
            "Judge": standing.judge,
            "Same order": share(standing.ranking.concordance),
            "Gap": Figure(standing.concordance_difference, points),
            "Same best output": share(standing.ranking.best),
            "Groups compared": standing.ranking.concordance.n,
            "Tied by it": standing.ranking.grader_tied,
            "Skipped": standing.ranking.skipped,
        }
        for standing in found.standings
    ]
    others = ", ".join(found.left_out)
    return tabulate(
        "graders",
        rows,
        f"People's order is by {', '.join(found.criteria)}. Each gap is the judge less "
        f"{found.standings[0].judge}, in points, on the groups that both ordered. A gap whose "
        "interval holds 0 may be chance.",
        "Judges that beat chance come first, and of those, any that skip a tenth of the groups "
        "or more come last."
        * any(standing.ranking.skips_many_groups for standing in found.standings),
        "The best of several looks a little better than it is, above all if its weights were "
        "chosen on these labels. Confirm it on new prompts." * (len(found.standings) > 2),
        f"Left out, since they grade other criteria: {others}." if others else "",
        *(f"Left out: {name}. {reason}" for name, reason in _why_unranked(found).items()),
    )


def _why_unranked(found: BestGrader) -> dict[str, str]:
    return {
        name: f"It scored {scored:,} of {counted(outputs, 'output')}, and no two for one prompt "
        "that people rated differently."
        for name, (scored, outputs) in found.unranked.items()
    }


def _blocks(report: Report) -> Iterator[Block]:
    if found := report.best_grader:
        yield Heading(2, "Judges compared within each prompt")
        yield Paragraph(best_grader_headline(found), "lead")
        yield best_grader_table(found)


def _json(report: Report) -> Json:
    if (found := report.best_grader) is None:
        return {"best_grader": None}
    standings = [as_json(s) | {"ranking": ranking_json(s.ranking)} for s in found.standings]
    worded = {"standings": standings, "unranked": _why_unranked(found)}
    return {"best_grader": as_json(found, headline=best_grader_headline(found)) | worded}


BEST_GRADER = Section("groups", _blocks, _json)
