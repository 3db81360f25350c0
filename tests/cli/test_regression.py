import csv
import json
import os
import shlex
import subprocess
from xml.etree import ElementTree

import yaml

from tests.support.calibrated import belief, labelled_study, save_thresholds
from tests.support.commands import PROGRAM
from tests.support.judge_server import JudgeServer, system_one
from tests.support.needs import ROOT
from tests.test_docs import blocks

KEY = "sk-not-for-files"


def test_freeze_check_and_triage_with_a_live_judge(cli, sqlite_owner, tmp_path):
    study, items = labelled_study(sqlite_owner, size=48)
    env = {"JUDGE_KEY": KEY}
    no_database = {**env, "WORKBENCH_DB": str(tmp_path / "absent" / "none.db")}
    check = ("check", "set.jsonl", "--judge-file", "judge.toml", "--junit", "junit.xml")

    with JudgeServer(system_one(belief)) as judge:
        settings = f'name = "jev"\nkind = "system_one"\nbase_url = "{judge.url}"\n'
        (tmp_path / "judge.toml").write_text(settings + 'api_key_env = "JUDGE_KEY"\n')
        cli("run", "study", "--judge-file", "judge.toml", env=env)
        save_thresholds(study)
        cli("freeze", "study", "--judge", "jev", "--out", "set.jsonl")
        assert KEY not in (tmp_path / "set.jsonl").read_text()

        assert cli(*check, env=no_database).stdout.startswith("Pass: no item changed.")
        assert len(judge.received) == 2 * len(items)

        (tmp_path / "new.csv").write_text(
            "reply,decision\ngood news,theirs\n=bad,\nunsure,\n".replace("=bad", "bad =1")
        )
        triage = ("triage", "study", "new.csv", "--judge", "jev", "--map", "output=reply")
        cli(*triage, "--judge-file", "judge.toml", "--out", "out.csv", env=env)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        assert [row["decision"] for row in rows] == ["accept", "reject", "review"]
        assert rows[0]["metadata.decision"] == "theirs"

        judge.script = system_one(lambda state, question: 0.99, model="jev-1.14.0")
        found = json.loads(
            cli(*check, "--json", "--markdown", "check.md", env=no_database, expect=1).stdout
        )
        assert (found["result"], len(found["changed"])) == ("fail", len(items) // 2)
        assert "jev-1.14.0" in found["differences"][0]
        assert (tmp_path / "check.md").read_text().startswith("## Judge check: fail")

    assert "could not finish" in cli(*check, env=no_database, expect=2).stderr
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("errors") == "1"


def test_a_blend_is_checked_by_asking_its_parts_afresh(cli, sqlite_owner, tmp_path):
    study, items = labelled_study(sqlite_owner, size=48)
    (tmp_path / "blend.toml").write_text(
        'name = "mix"\nkind = "blend"\npreset = "rouge_l"\njudge = "jev"'
    )
    with JudgeServer(system_one(belief)) as judge:
        (tmp_path / "jev.toml").write_text(
            f'name = "jev"\nkind = "system_one"\nbase_url = "{judge.url}"'
        )
        for name in ("jev", "blend"):
            cli("run", "study", "--judge-file", f"{name}.toml")
        save_thresholds(study, "mix")
        cli("freeze", "study", "--judge", "mix", "--out", "set.jsonl")
        found = json.loads(cli("check", "set.jsonl", "--judge-file", "blend.toml", "--json").stdout)
    assert (found["result"], found["differences"], len(judge.received)) == (
        "pass",
        [],
        2 * len(items),
    )

    cli("freeze", "study", "--judge", "jev", "--out", "set.jsonl")
    cli("export", "verdicts", "study", "--out", "verdicts.csv")
    exported = (tmp_path / "verdicts.csv").read_text("utf-8-sig")
    (tmp_path / "verdicts.csv").write_text(exported.replace("item_id", "Ticket #", 1))
    check = ("check", "set.jsonl", "--verdicts", "verdicts.csv")
    assert "--map item_id=COLUMN" in cli(*check, expect=2).stderr
    assert cli(*check, "--map", "item_id=Ticket #").stdout.startswith("Pass: no item changed.")


def test_the_documented_ci_recipe(cli, sqlite_owner, tmp_path):
    page = ROOT / "docs/regression-sets.md"
    steps = yaml.safe_load(blocks(page, "yaml")[0])["jobs"]["check"]["steps"]
    # The wheel's install has a test of its own, so here the command is this checkout's.
    install, *steps = (step for step in steps if "run" in step)
    assert install["run"].startswith("pip install")
    command, summary = f'workbench() {{ {shlex.join(PROGRAM)} "$@"; }}', tmp_path / "summary.md"

    def run_workflow(secret):
        summary.write_text("")
        code = 0
        for step in steps:
            if not code or step.get("if") == "always()":
                env = {"GITHUB_STEP_SUMMARY": str(summary), "WORKBENCH_DB": "absent/none.db"}
                env |= dict.fromkeys(step.get("env", ()), secret)
                script = ["bash", "-ec", f"{command}\n{step['run']}"]
                ran = subprocess.run(script, cwd=tmp_path, env=os.environ | env)
                code = code or ran.returncode
        return code, summary.read_text().splitlines()[0]

    study, _ = labelled_study(sqlite_owner, "support", size=48)
    env = {"OPENROUTER_API_KEY": KEY}
    with JudgeServer(system_one(belief)) as judge:
        settings = f'name = "jev"\nkind = "system_one"\nbase_url = "{judge.url}"\n'
        (tmp_path / "judge.toml").write_text(settings + 'api_key_env = "OPENROUTER_API_KEY"')
        cli("run", "support", "--judge-file", "judge.toml", env=env)
        save_thresholds(study)
        for line in blocks(page, "sh")[0].splitlines():
            cli(*shlex.split(line)[1:], env=env)
        assert run_workflow(KEY) == (0, "## Judge check: pass")
        assert judge.received[-1].headers["Authorization"] == f"Bearer {KEY}"
        judge.script = system_one(lambda state, question: 0.99)
        assert run_workflow(KEY) == (1, "## Judge check: fail")
        # A pull request from a fork gets no secrets.
        assert run_workflow("") == (2, "## Judge check: error")
