"""Reports on files and DataFrames, with no database."""

from pathlib import Path

import pandas as pd

from workbench.formats.paths import read_file
from workbench.formats.reading import named_source, read_items, read_labels, read_verdicts
from workbench.formats.rubric_file import read_rubric
from workbench.workflows.evidence.values import evidence_from, judged_from
from workbench.workflows.fresh_verdicts import by_judge
from workbench.workflows.report.decision import JudgeRecord
from workbench.workflows.report.whole import Report, build_report

Rows = Path | pd.DataFrame


def report_on(rubric_file: Path, items: Rows, labels: Rows, verdicts: Rows | None) -> Report:
    rubric = read_rubric(read_file(rubric_file), rubric_file.name)
    outputs = read_items(*named_source(items, "items"))
    answers = _newest(read_labels(*named_source(labels, "labels"), rubric, outputs))
    said = (
        []
        if verdicts is None
        else read_verdicts(*named_source(verdicts, "verdicts"), rubric, outputs)
    )
    runs = by_judge(said, rubric)
    parts = []
    for criterion in rubric:
        evidence = evidence_from(criterion, outputs, answers)
        answering = [r for r in runs if any(v.criterion == criterion.name for v in r.verdicts)]
        records = {
            run.name: JudgeRecord(
                judged_from(evidence, run.name, run.version, run.verdicts),
                versions_tried=sum(other.name == run.name for other in answering),
            )
            for run in answering
        }
        parts.append((evidence, records))
    return build_report("", parts, slicings=_slicings(outputs), lengths=_lengths(outputs))
