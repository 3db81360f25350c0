"""The sample and its groups, in words."""

from workbench.analysis.sampling import SampleSummary
from workbench.domain.phrases import counted
from workbench.domain.sample import PILOT_BELOW, PILOT_SIZE

REPEATS_WARNING = (
    "Over a tenth of the items have the task and context of another, but no group. Outputs for one "
    "prompt tend to fail together, so until they are grouped, intervals are too narrow and no "
    "ranking can be checked."
)
PILOT_NOTE = (
    "This sample is a pilot. It certifies only on very strong evidence, so that a confirmation "
    "draw can follow it without adding to your risk."
)
PILOT_ADVICE = (
    f"A sample of under {PILOT_BELOW} is a pilot, which leaves the proof to a second round of "
    f"labels from where the judge is surest. To automate the most with few labels, draw "
    f"{PILOT_SIZE}. To measure the judge and the application well, draw more."
)


def sample_headline(summary: SampleSummary) -> str:
    if not summary.draws:
        return f"No sample is drawn, so people are asked to label all {summary.pool:,} items."
    sample = f"{summary.size:,} of the {counted(summary.pool, 'item')}"
    more = f", and {summary.confirming:,} more to confirm a threshold" if summary.confirming else ""
    return f"People are asked to label {sample}{more}."


def draw_outcome(added: int, asked: int, remaining: int) -> str:
    if not added:
        return "The sample is drawn."
    if asked > remaining:
        return f"Drew the {counted(added, 'item')} that remained. You asked for {asked:,}."
    return f"Drew {counted(added, 'item')}."
