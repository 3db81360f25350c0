"""The memory of `workbench triage` on long outputs, and how long it makes a label wait.

Run it as `python -m tests.benchmarks.triage`. It needs 4 GB of disk.
"""

import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.calibrated import belief, outputs
from tests.support.commands import PROGRAM
from tests.support.judge_server import JudgeServer, system_one
from tests.support.triage import live_study
from workbench.domain.policy import Zone
from workbench.workflows.access import Caller
from workbench.workflows.triage import batches
from workbench.workflows.triage.results import batch_result

OUTPUTS, SIZES = 20_000, (5_000, 50_000)


def write_outputs(path, characters):
    context = ("A loja abre às nove. " * characters)[:characters]
    with path.open("w", encoding="utf-8") as file:
        for item in outputs(OUTPUTS // 2, OUTPUTS // 8, 3 * OUTPUTS // 8):
            record = {"id": item.id, "context": context, "output": item.output}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")


def longest_wait(study, work):
    """What `work` returns, and the longest that a write waited for its turn meanwhile."""
    longest = 0.0
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(work)
        while not result.done():
            started = time.perf_counter()
            with study.write(changes=False):
                longest = max(longest, time.perf_counter() - started)
            time.sleep(0.1)
    return result.result(), longest


def measure(folder, characters):
    write_outputs(folder / "new.jsonl", characters)
    command = [*PROGRAM, "triage", "study", "new.jsonl", "--judge", "jev", "--out", "out.jsonl"]
    answer = system_one(belief)

    def forgetful(request):
        judge.received.clear()
        return answer(request)

    def run():
        process = subprocess.Popen([*command, "--queue"], cwd=folder, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage

    with JudgeServer(forgetful) as judge:
        study = live_study(
            Caller.owner(folder / "workbench.db"), judge.url, size=160, max_characters=100_000
        )
        usage, storing = longest_wait(study, run)
    [batch] = batches.list_batches(study)
    assert batch_result(study, batch.id).tally.final[Zone.ACCEPT] == OUTPUTS // 2
    _, deleting = longest_wait(study, lambda: batches.delete_batch(study, batch.id))
    print(
        f"{OUTPUTS:,} outputs of {characters // 1000} KB: peak memory "
        f"{usage.ru_maxrss * 1024 / 1e9:.2f} GB (target: under 1); "
        f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU; a write waited at most {storing:.2f} s, "
        f"and {deleting:.2f} s while the batch was deleted (target: under 1)"
    )


def main():
    for characters in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), characters)


if __name__ == "__main__":
    main()
