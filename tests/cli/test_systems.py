import csv
import json

from tests.support.calibrated import belief
from tests.support.judge_server import JudgeServer, system_one
from tests.support.studies import make_study
from tests.support.triage import live_study
from workbench.store.systems import system_frame
from workbench.workflows.evidence import load_evidence

WORDS = [f"w{n}" for n in range(10)]
PAIR = ("--judge", "overlap", "--baseline", "(unnamed)", "--candidate", "v2")


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def release(path, is_good, *, ids=True):
    rows = [("id", "task", "reference", "output")]
    rows += [
        (n, f"Q{n}", " ".join(WORDS), " ".join(WORDS[: 9 * is_good(n)]) or "?") for n in range(80)
    ]
    return write(path, [row[not ids :] for row in rows])


def stored(access):
    with access.read() as (session, study, _):
        return system_frame(session, study.id, pairs=False).set_index("external_id")


def test_from_a_release_with_the_same_ids_to_an_exit_code(sqlite_owner, cli, tmp_path):
    access = make_study(sqlite_owner)
    cli("import", "items", "study", release(tmp_path / "v1.csv", lambda n: n % 10 > 0))
    (tmp_path / "judge.toml").write_text('name = "overlap"\nkind = "rouge_l"')
    cli("sample", "study", "--size", 20)
    cli("run", "study", "--judge-file", "judge.toml")
    assert "--set system" in cli("systems", "study", "--judge", "overlap").stderr

    second = release(tmp_path / "v2.csv", lambda n: n % 10 > 4)
    assert cli("import", "items", "study", second, expect=2).stderr.count("--set system") == 1
    for _ in range(2):
        cli("import", "items", "study", second, "--set", "system=v2")
    assert stored(access).query("system == 'v2'").index.tolist() == [f"{n}@v2" for n in range(80)]
    assert "--draw" in cli("systems", "study", *PAIR, expect=3).stderr

    found = json.loads(
        cli("systems", "study", *PAIR, "--draw", "--gap", 0.3, "--json", expect=3).stdout
    )
    assert found["difference"]["value"] is None and found["paired_prompts"] == 80
    assert "unjudged" not in [caveat["code"] for caveat in found["caveats"]]
    prompts = [int(i) for i in found["draw"]["unlabelled"] if i.isdecimal()]
    old, new = (
        write(
            tmp_path / f"labels-{worst}.csv",
            [("item_id", "annotator", "label")]
            + [(n, "ana", "yes" if n % 10 > worst else "no") for n in prompts],
        )
        for worst in (0, 4)
    )
    cli("import", "labels", "study", old, expect=2)
    cli("import", "labels", "study", old, "--yes")
    cli("import", "labels", "study", new, "--set", "system=v2")
    found = json.loads(cli("systems", "study", *PAIR, "--json", expect=1).stdout)
    assert found["result"] == "worse" and found["difference"]["n"] == len(prompts)
    assert found["systems"]["v2"]["pass_rate"]["n"] == len(prompts)
    page = cli("report", "study", "--summary").stdout
    assert "Worse: v2 is behind (unnamed)" in page and ") for v2." in page
    cli("systems", "study", *PAIR[:2], "--baseline", "v2", "--candidate", "(unnamed)")
    cli("systems", "study", *PAIR[:5], "v3", expect=2)
    cli("systems", "study", *PAIR, "--margin", 2, expect=2)


def test_a_releases_verdicts_are_not_taken_for_a_new_judge(sqlite_owner, cli, tmp_path):
    make_study(sqlite_owner)
    for system, label in (("v1", "yes"), ("v2", "no")):
        outputs = release(tmp_path / "outputs.csv", lambda _, good=label: good == "yes")
        cli("import", "items", "study", outputs, "--set", f"system={system}")
        said = write(tmp_path / "said.csv", [("item_id", "judge", "label"), (0, "jev", label)])
        imported = cli("import", "verdicts", "study", said, expect=2 * (system == "v2"))
    assert "--set system" in " ".join(imported.stderr.split())
    cli("import", "verdicts", "study", said, "--set", "system=v2")


def test_answers_may_name_their_system_in_a_column(sqlite_owner, cli, tmp_path):
    access = make_study(sqlite_owner)
    for system in ("v1", "v2"):
        outputs = release(tmp_path / "outputs.csv", lambda _, new=system: new == "v2")
        cli("import", "items", "study", outputs, "--set", f"system={system}")
    rows = [("id", "System", "annotator", "label"), (0, "v1", "ana", "no"), (0, "V2", "ana", "yes")]
    for slip, cause in (("v3", "has no output"), ("", "Say which")):
        file = write(tmp_path / "labels.csv", [*rows, (1, slip, "ana", "yes")])
        assert cause in cli("import", "labels", "study", file, expect=2).stderr
    cli("import", "labels", "study", write(tmp_path / "labels.csv", rows))
    wide = [("item_id", "system", "rater_bo"), (1, "v2", "yes")]
    cli("import", "labels", "study", write(tmp_path / "wide.csv", wide))
    items = load_evidence(access, None).items.set_index("external_id")
    assert items["human_label"].dropna().to_dict() == {"0": "no", "0@v2": "yes", "1@v2": "yes"}


def test_a_release_without_ids_does_not_take_the_outputs_that_it_repeats(
    sqlite_owner, cli, tmp_path
):
    access = make_study(sqlite_owner)
    cli("import", "items", "study", release(tmp_path / "v1.csv", lambda n: n > 9, ids=False))
    second = release(tmp_path / "v2.csv", lambda n: n > 19, ids=False)
    cli("import", "items", "study", second, "--set", "system=v2")
    cli("import", "items", "study", "v1.csv", "--set", "system=v1")
    assert stored(access)["system"].value_counts().to_dict() == {"v1": 80, "v2": 80}


def test_a_draw_asks_a_person_before_it_pays_for_calls(sqlite_owner, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.cli.systems.is_attended", lambda: True)
    with JudgeServer(system_one(belief)) as judge:
        live_study(sqlite_owner, judge.url)
        cli("sample", "study", "--size", 20)
        for system in ("v1", "v2"):
            rows = [(f"{system}-{n}", f"Q{n}", f"good {system} {n}") for n in range(12)]
            file = write(tmp_path / f"{system}.csv", [("id", "task", "output"), *rows])
            cli("import", "items", "study", file, "--set", f"system={system}")
        judge.received.clear()
        command = "systems", "study", "--judge", "jev", "--baseline", "v1", "--candidate", "v2"
        assert "about 24 calls" in cli(*command, "--draw", typed="n\n", expect=2).stderr
        assert json.loads(cli(*command, "--json", expect=3).stdout)["draw"] is None
        assert not judge.received
        cli(*command, "--draw", typed="y\n", expect=3)
        assert len(judge.received) == 24
