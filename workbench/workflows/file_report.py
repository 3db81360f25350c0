"""Reports on files and DataFrames, with no database."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from workbench.analysis.bias.checks import lengths_of
from workbench.analysis.judge_report import JudgeReport
from workbench.analysis.records import evidence_from, judged_from
from workbench.analysis.report import CriterionReport, Report
from workbench.analysis.slices import slicings_of
from workbench.domain.item import Item, as_text
from workbench.formats.paths import read_file
from workbench.formats.reading import (
    named_source,
    read_items,
    read_labels,
    read_outside_sample,
    read_verdicts,
)
from workbench.formats.rubric_file import read_rubric
from workbench.workflows.fresh_verdicts import by_judge

Rows = Path | pd.DataFrame


def report_on(rubric_file: Path, items: Rows, labels: Rows, verdicts: Rows | None) -> Report:
    rubric = read_rubric(read_file(rubric_file), rubric_file.name)
    outputs = read_items(*named_source(items, "items"))
    given = read_labels(*named_source(labels, "labels"), rubric, outputs)
    # An empty cell is no response, whereas "can't tell" comes with a note or a time.
    answers = [label for label in given if label.label or label.note or label.labelled_at]
    said = (
        []
        if verdicts is None
        else read_verdicts(*named_source(verdicts, "verdicts"), rubric, outputs)
    )
    runs = by_judge(said, rubric)
    # Labels from outside an exported sample, such as a confirmation draw's, would bias it.
    outside = read_outside_sample(*named_source(items, "items"))
    outputs = [item for item in outputs if item.id not in outside]
    lengths, slicings = (
        lengths_of({item.id: _lengths(item) for item in outputs}),
        slicings_of(_metadata(outputs)),
    )
    parts = []
    for criterion in rubric:
        evidence = evidence_from(criterion, outputs, answers)
        answering = [r for r in runs if any(v.criterion == criterion.name for v in r.verdicts)]
        judges = {
            run.name: JudgeReport(
                judged_from(evidence, run.name, run.version, run.verdicts),
                versions_tried=sum(other.name == run.name for other in answering),
                slicings=slicings,
                lengths=lengths,
            )
            for run in answering
        }
        parts.append(CriterionReport(evidence, judges))
    return Report("", parts)


def _lengths(item: Item) -> tuple[int, int]:
    return len(as_text(item.output_a if item.is_pair else item.output)), len(as_text(item.output_b))


def _metadata(items: Sequence[Item]) -> pd.DataFrame:
    systems = ("system", "system_a", "system_b")
    rows = [{key: name for key in systems if (name := getattr(i, key))} | i.metadata for i in items]
    return pd.DataFrame(rows, index=[item.id for item in items], dtype=object)
