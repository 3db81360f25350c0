"""Write a release's fixtures: `python -m tests.released.make tests/released/NUMBER`.

Run it once for each new migration or file format. Earlier folders are never rewritten.
"""

import json
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from tests.support.cards import submission
from tests.support.studies import BETTER, GROUNDED, HELPFUL, TONE, import_items, make_study
from workbench.domain.item import Item
from workbench.domain.policy import Limits
from workbench.domain.provenance import Provenance
from workbench.domain.run import Coverage
from workbench.domain.sample import Method, SampleDesign
from workbench.domain.study import Role
from workbench.formats.writing import to_bytes
from workbench.judges.kinds import parse_judge
from workbench.workflows.access import Caller, StudyAccess
from workbench.workflows.bias import describe_judge
from workbench.workflows.exporting import export_table
from workbench.workflows.importing import Holds, import_file
from workbench.workflows.invites import invite
from workbench.workflows.judging.run import run_judge
from workbench.workflows.labelling import blind
from workbench.workflows.regression import stored
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.rubric import revise_criteria
from workbench.workflows.sampling import draw_sample
from workbench.workflows.thresholds import choose, held_out, load_analysis, save_policy
from workbench.workflows.triage import batches
from workbench.workflows.triage.deciding import triager_for

JUDGE = {"name": "overlap", "kind": "rouge_l", "criteria": ["grounded"]}


def output(n):
    said = "Abrimos às nove." if n % 3 else "=Não sei. 営業時間"
    about = {"group": f"g{n // 2}", "system": "bot", "metadata": {"side": "ab"[n % 2]}}
    return Item(f"{n:03}", task="Quando abrem?", reference="Abrimos às nove.", output=said, **about)


def fill(owner):
    """A study with a row in every table. Returns it, and an annotator's token."""
    study = make_study(owner, (GROUNDED, HELPFUL, TONE, BETTER), name="Atendimento")
    import_items(study, map(output, range(24)))
    draw_sample(study, SampleDesign(20, 0, Method.STRATIFIED, "side"))
    import_file(study, Holds.LABELS, b"id,criterion,rater,label\n001,helpful,first,4", "old.csv")
    revise_criteria(study, [replace(HELPFUL, question="Does it help?")], same_meaning=False)
    rows = [f"{n:03},grounded,first,{'yes' if n % 3 else 'no'}" for n in range(24)]
    labels = "\n".join(["id,criterion,rater,label", *rows])
    import_file(study, Holds.LABELS, labels.encode(), "labels.csv")
    said = b"id,criterion,judge,level,rationale\n001,helpful,elsewhere,3.5,Quase."
    import_file(study, Holds.VERDICTS, said, "verdicts.csv")

    token = invite(study, "second", Role.ANNOTATOR, "http://localhost").rpartition("/")[2]
    annotator = StudyAccess(owner.with_token(token), study.study_id)
    blind.submit(annotator, submission(blind.next_card(annotator), "yes", note="Talvez."))

    held_out.seal(study, 0.5)
    run_judge(study, parse_judge(JUDGE), Coverage())
    describe_judge(study, "overlap", Provenance("bot", False, True))
    save_policy(
        study, choose(load_analysis(study, "grounded", "overlap", Limits()), 0.9, 0.1).policy
    )
    frozen = draft_set(study, "overlap").frozen
    stored.keep_set(study, frozen)
    stored.record_check(study, stored.list_sets(study)[0].id, frozen.baseline)
    triager, new = triager_for(study, "overlap"), [output(n) for n in range(100, 106)]
    verdicts = triager.ask(new, None, lambda *_: None)
    batches.queue_batch(study, batches.triage(study, triager, "new.csv", new, verdicts))
    return study, token


def exported(study):
    """Each table's rows, as JSON Lines gives them."""
    files = {
        holds.value: to_bytes(partial(export_table, study, holds, "x.jsonl")) for holds in Holds
    }
    return {table: list(map(json.loads, content.splitlines())) for table, content in files.items()}


def main(folder):
    folder.mkdir()
    owner = Caller.owner(folder / "workbench.sqlite")
    study, token = fill(owner)
    content = stored.set_file(study, stored.list_sets(study)[0].id)
    (folder / "regression-set.jsonl").write_bytes(content)
    held = json.dumps({"token": token, **exported(study)}, ensure_ascii=False)
    (folder / "contents.json").write_text(held + "\n", "utf-8")
    owner.database.close()
    with closing(sqlite3.connect(folder / "workbench.sqlite")) as connection:
        connection.executescript("PRAGMA journal_mode=DELETE; VACUUM")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
