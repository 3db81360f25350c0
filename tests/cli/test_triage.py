import csv
import threading
from collections import Counter
from datetime import timedelta

from tests.support.calibrated import belief, calibrated_study, outputs
from tests.support.judge_server import JudgeServer, Reply, system_one
from tests.support.triage import live_study, review, write_outputs
from tests.support.waiting import wait_until
from workbench.domain.job import JobKind
from workbench.workflows.jobs import list_jobs
from workbench.workflows.triage import batches

TRIAGE = ("triage", "study", "new.csv", "--judge", "jev", "--out", "out.csv")
ANSWER = system_one(belief)


def test_a_killed_triage_pays_only_for_the_rest_and_one_failing_output_is_reviewed(
    cli, sqlite_owner, sqlite_path, tmp_path, monkeypatch, start_command
):
    monkeypatch.setattr("workbench.judges.transport.connection.backoff", lambda _: 0)
    write_outputs(tmp_path / "new.csv", outputs(30, 0, 10))
    killed = threading.Event()

    def script(request):
        number = int(request["state"]["output"].split()[-1])
        if number >= 20:
            killed.wait(120)
        return Reply("Oops", 500) if number == 25 else ANSWER(request)

    def finals():
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            return Counter(row["final_decision"] for row in csv.DictReader(file))

    with JudgeServer(ANSWER) as judge:
        study = live_study(sqlite_owner, judge.url)
        judge.script = script
        process = start_command(*TRIAGE)
        wait_until(lambda: [job.done for job in list_jobs(study, JobKind.TRIAGE)] == [20])
        process.kill()
        process.wait()
        killed.set()
        assert batches.list_batches(study) == []

        monkeypatch.setattr("workbench.store.jobs.LEASE", timedelta(0))
        judge.received.clear()
        assert "--sample" in cli(*TRIAGE).stderr
        assert len({each.text for each in judge.received}) == 20
        assert finals() == {"accept": 29, "review": 1, "reject": 10}

        judge.script = ANSWER
        judge.received.clear()
        cli(*TRIAGE, "--sample")
        assert review(study, lambda *_: "no") == 21
        assert "People would pass about 0%" in cli(*TRIAGE).stdout
        assert (finals(), judge.received) == ({"accept": 19, "reject": 21}, [])

        [batch] = batches.list_batches(study)
        batches.delete_batch(study, batch.id)
        cli(*TRIAGE)
        assert len(judge.received) == 40


def test_triage_remembers_its_mapping(cli, sqlite_owner, tmp_path):
    with JudgeServer(ANSWER) as judge:
        live_study(sqlite_owner, judge.url)
        for count, options in ((3, ["--map", "output=Bot"]), (4, [])):
            path = write_outputs(tmp_path / "new.csv", outputs(count, 0, 0))
            path.write_text(path.read_text().replace("output", "Bot", 1))
            cli(*TRIAGE, *options)
        cli(*TRIAGE, "--afresh", expect=2)
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 5


def decided(tmp_path):
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        return {row["id"]: row["decision"] for row in csv.DictReader(file)}


def test_scores_beside_the_outputs_are_used_when_their_column_names_the_judge(
    cli, sqlite_owner, tmp_path
):
    study, _ = calibrated_study(sqlite_owner)
    rows = "AT-1;Fatos.;Olá;0,97\nAT-2;Fatos.;Não;0,02\nAT-3;Fatos.;Talvez;0,5\n"
    expected = {"AT-1": "accept", "AT-2": "reject", "AT-3": "review"}

    def write(heading):
        (tmp_path / "new.csv").write_text(f"Protocolo;context;Resposta;{heading}\n{rows}", "cp1252")

    write("Nota do juiz jev")
    assert "read from new.csv" in cli(*TRIAGE, "--map", "id=Protocolo").stderr
    assert decided(tmp_path) == expected
    cli(*TRIAGE, "--verdicts", "new.csv")
    assert len(batches.list_batches(study)) == 1

    write("Nota do juiz JEV")
    assert 'no verdicts by "jev", only by JEV' in cli(*TRIAGE, expect=2).stderr
    for heading in ("Nota do juiz outro", "probability"):
        write(heading)
        assert "cannot be run from here" in cli(*TRIAGE, expect=2).stderr
    cli(*TRIAGE, "--verdicts", "new.csv")
    assert decided(tmp_path) == expected


def test_a_file_of_verdicts_is_mapped_as_the_studys_last_one(cli, sqlite_owner, tmp_path):
    calibrated_study(sqlite_owner)
    said = tmp_path / "said.csv"
    said.write_text("Chamado,judge,Chance\ni0,other,0.9\n")
    mapping = ("--map", "item_id=Chamado", "--map", "probability=Chance")
    cli("import", "verdicts", "study", said, *mapping)

    (tmp_path / "new.csv").write_text("id,context,output\nn1,Fatos.,Sim\n")
    said.write_text("Chamado,judge,Chance\nn1,jev,0.01\n")
    cli(*TRIAGE, "--verdicts", said)
    assert decided(tmp_path) == {"n1": "reject"}

    said.write_text("Chamado,item_id,judge,Chance,probability\nn1,n1,jev,0.01,0.99\n")
    cli(*TRIAGE, "--verdicts", said)
    assert decided(tmp_path) == {"n1": "accept"}
