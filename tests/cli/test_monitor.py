import json

import workbench
from tests.support.calibrated import calibrated_study, outputs
from tests.support.judge_server import JudgeServer
from tests.support.monitoring import labels_file, queued_rows, review_elsewhere, uncertified_study
from tests.support.triage import decisions, triaged
from workbench.workflows.thresholds import saved_policies
from workbench.workflows.triage.batches import delete_batch


def sides(cli, *more, **options):
    printed = json.loads(cli("monitor", "study", "--json", *more, **options).stdout)
    return [(s["side"], s["audited"], s["errors"], s["state"]) for s in printed["policies"]]


def test_imported_reviews_raise_a_breach_that_is_posted_and_fails(cli, sqlite_owner, tmp_path):
    study, _ = calibrated_study(sqlite_owner)
    assert sides(cli) == [("accept", 0, 0, "gathering"), ("reject", 0, 0, "gathering")]
    batch = triaged(study, outputs(12, 1, 2), audit_share=1)
    cli("export", "items", "study", "--batch", batch, "--out", "sheet.jsonl")
    sheet = list(map(json.loads, (tmp_path / "sheet.jsonl").read_text().splitlines()))
    filled = (json.dumps(row | {"annotator": "ana", "label": "no"}) for row in sheet)
    (tmp_path / "sheet.jsonl").write_text("\n".join(filled))
    importing = "import", "labels", "study", "sheet.jsonl", "--batch"
    assert "no batch 99" in cli(*importing, 99, expect=2).stderr
    cli("import", "items", "study", "sheet.jsonl", "--batch", batch, expect=2)
    with JudgeServer(lambda _: {}) as receiver:
        env = {"WORKBENCH_WEBHOOK": receiver.url}
        cli(*importing, batch, env=env)
        assert len(receiver.received) == 1
        cli(*importing, batch, env=env)
        assert sides(cli, expect=1, env=env) == [
            ("accept", 12, 12, "breached"),
            ("reject", 2, 0, "gathering"),
        ]
    assert len(receiver.received) == 1
    assert "Breach" in cli("monitor", "study", "--by", "day", expect=1).stdout
    nudged = cli("thresholds", "study", "--judge", "jev", "--accept", 0.91, "--json").stdout
    sample_says = [json.loads(nudged)[side]["certified"] for side in ("accept", "reject")]
    assert sample_says == [False, True]
    cli("add-reviews", "study", "--batch", batch)
    cli("freeze", "study", "--judge", "jev", "--reviews", "--out", "set.jsonl")
    assert sides(cli, "--trial")[0] == ("accept", 0, 0, "gathering")
    assert saved_policies(study)[-1].policy.on_trial
    cli("monitor", "study", "--resume", expect=2)


def test_a_rule_on_trial_is_proved_frozen_and_checked(cli, sqlite_owner, tmp_path):
    def decided_by_the_set():
        cli("freeze", "study", "--judge", "jev", "--out", "set.jsonl")
        policy = workbench.load_policy(tmp_path / "set.jsonl")
        return policy.decide(judge_version="v1", probability=0.95).action

    study, _ = uncertified_study(sqlite_owner)
    cli("thresholds", "study", "--judge", "jev", "--trial")
    batch = triaged(study, outputs(50, 3, 5))
    assert (set(decisions(study, batch, "decision")), decided_by_the_set()) == (
        {("review",)},
        "review",
    )
    cli("monitor", "study", "--put-in-force", expect=2)
    rows = queued_rows(study, batch)
    assert not all(row["output"].startswith("bad") for row in rows[:5])
    (tmp_path / "reviews.csv").write_bytes(labels_file(rows))
    cli("import", "labels", "study", "reviews.csv", "--batch", batch)
    assert sides(cli) == [("accept", 50, 0, "confirmed"), ("reject", 5, 0, "gathering")]
    assert sides(cli, "--put-in-force") == [("accept", 50, 0, "confirmed")]
    policy = saved_policies(study)[-1].policy
    assert (policy.certified, policy.accept.method, policy.on_trial) == (True, "audits", False)
    assert decided_by_the_set() == "accept"
    again = cli("thresholds", "study", "--judge", "jev", "--accept", 0.95, "--json")
    assert json.loads(again.stdout)["accept"]["method"] == "audits"

    cli("export", "verdicts", "study", "--out", "same.csv")
    changed = (tmp_path / "same.csv").read_text("utf-8-sig").replace("0.95", "0.96")
    (tmp_path / "changed.csv").write_text(changed.replace("v1", "v2"))
    checking, strictly = ("check", "set.jsonl", "--verdicts"), "--fail-on-lost-certificate"
    cli(*checking, "same.csv", strictly)
    cli(*checking, "changed.csv")
    lost = cli(*checking, "changed.csv", strictly, "--json", "--junit", "junit.xml", expect=1)
    assert json.loads(lost.stdout)["certificates"][0]["lost"]
    assert "<failure" in (tmp_path / "junit.xml").read_text()

    delete_batch(study, batch)
    assert saved_policies(study)[-1].policy.accept.lapse == "no_evidence"


def test_saving_says_that_it_ended_a_trial_which_can_be_taken_up_again(cli, sqlite_owner):
    study, _ = uncertified_study(sqlite_owner)
    thresholds = "thresholds", "study", "--judge", "jev"
    cli(*thresholds, "--trial")
    review_elsewhere(study, triaged(study, outputs(5, 0, 0)), lambda _: "yes")
    assert "ended the trial" in cli(*thresholds, "--save").stderr
    assert "ended the trial" not in cli(*thresholds, "--save").stderr
    cli(*thresholds, "--trial")
    assert sides(cli)[0] == ("accept", 5, 0, "gathering")
