"""The studies that ship with the app, so that it opens with something true to show."""

from workbench.bundled import bundled_path
from workbench.formats.rubric_file import read_rubric
from workbench.workflows.access import Caller
from workbench.workflows.importing import Holds, import_file
from workbench.workflows.studies import create_study

_NOTICE = (
    "Demo data: the text is synthetic, and the labels are simulated from model-labelled answers. "
    "The verdicts are real, from {judges}."
)
# The app opens on the newest study, which is the last one here.
_JUDGES = {
    "pairs": "a very small chat model and a rule that picks the longer output",
    "groups": "two rules and their blend",
    "support-bot": "two entailment models",
}
_FILES = {Holds.ITEMS: "items.jsonl", Holds.LABELS: "labels.csv", Holds.VERDICTS: "verdicts.csv"}


def add_demo_studies(owner: Caller) -> None:
    """Add those that are missing, and leave alone what a visitor has done in the others."""
    existing = {study.name for study in owner.studies()}
    for folder, judges in _JUDGES.items():
        name, data = f"demo-{folder}", bundled_path("data") / folder
        if name in existing:
            continue
        rubric = read_rubric((data / "rubric.toml").read_bytes(), "rubric.toml")
        access = create_study(owner, name, rubric, _NOTICE.format(judges=judges))
        for holds, file_name in _FILES.items():
            import_file(access, holds, (data / file_name).read_bytes(), file_name)
