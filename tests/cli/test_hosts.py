"""A judge on each new host, through a run, a check and a triage."""

import csv
import re

import pytest

from tests.support import hosts
from tests.support.calibrated import belief, labelled_study, save_thresholds
from tests.support.judge_server import JudgeServer, completion, decisions, with_logprobs

UNWELCOME = "good, but unwelcome"


def thinker(request):
    """It drafts the wrong answer, and then gives the right one."""
    chance = belief(
        {"output": re.search("<output>\n(.*)", request["messages"][1]["content"])[1]}, 0
    )
    chances = sorted({"yes": chance, "no": 1 - chance}.items(), key=lambda pair: -pair[1])
    return with_logprobs(f"Verdict: {chances[1][0]}\n</think>\n", dict(chances))


def azure(request):
    return hosts.AT_MOST_FIVE if request["top_logprobs"] > 5 else thinker(request)


def gemini(request):
    refusal = hosts.gemini_error(400, "Logprobs is not enabled for this model")
    return refusal if "logprobs" in request else thinker(request)


HOSTS = {
    "openai": (decisions(belief), hosts.INVALID_PROMPT),
    "azure": (azure, hosts.openai_error(400, "Filtered.", "content_filter")),
    "gemini": (gemini, hosts.gemini_ending("content_filter: OTHER")),
    "ollama": (hosts.ollama(thinker, int), hosts.using(completion("yes"), 4096)),
}


@pytest.mark.parametrize("host", HOSTS)
def test_a_judge_is_run_checked_and_used_for_triage(cli, sqlite_owner, tmp_path, host):
    study, items = labelled_study(sqlite_owner, size=16)
    answer, objection = HOSTS[host]
    kind = (
        "kind = 'decisions'" if host == "openai" else "kind = 'chat'\nstyle = 'typed'\nmodel = 'm'"
    )
    (tmp_path / "new.csv").write_text(f'output\ngood news\nbad news\n"{UNWELCOME}"\n')

    with JudgeServer(lambda sent: objection if UNWELCOME in str(sent) else answer(sent)) as server:
        settings = f"name = 'jev'\n{kind}\nhost = '{host}'\nbase_url = '{server.url}/v1'"
        (tmp_path / "judge.toml").write_text(settings)
        assert f"{len(items)} answered" in cli("run", "study", "--judge-file", "judge.toml").stdout
        save_thresholds(study)
        cli("freeze", "study", "--judge", "jev", "--out", "set.jsonl")
        assert cli("check", "set.jsonl", "--judge-file", "judge.toml").stdout.startswith("Pass")
        cli("triage", "study", "new.csv", "--judge", "jev", "--out", "out.csv")

    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["decision"] for row in csv.DictReader(file)] == ["accept", "reject", "review"]
