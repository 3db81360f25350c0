"""The time for a kappa interval, and the time and memory for a whole report."""

import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap

from tests.support.agreement_simulations import Setting, draw
from tests.support.studies import GROUNDED, add_labels, add_verdicts, make_study
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.verdict import Verdict
from workbench.stats.design import DRAWS
from workbench.stats.kappa import kappa
from workbench.workflows.access import Caller

OUTPUTS_PER_PROMPT = 4


def kappa_interval():
    sample = draw(Setting(1_000), np.random.default_rng(0))
    human, judge = sample.passed, sample.judge

    def vectorised(a, b, axis):
        chance = a.mean(axis) * b.mean(axis) + (1 - a.mean(axis)) * (1 - b.mean(axis))
        return ((a == b).mean(axis) - chance) / (1 - chance)

    def with_scipy():
        bootstrap((human, judge), vectorised, paired=True, n_resamples=DRAWS, method="percentile")

    ours = min(timeit.repeat(lambda: kappa(human, judge, 2), number=1, repeat=200))
    theirs = min(timeit.repeat(with_scipy, number=1, repeat=10))
    print(
        f"Kappa interval, 1,000 items and {DRAWS:,} draws: {ours * 1000:.2f} ms; a vectorised "
        f"scipy.stats.bootstrap {theirs * 1000:.0f} ms; {theirs / ours:.0f}x faster (target: 50x)"
    )


def build_study(path, size):
    """Two annotators, and judges that give probabilities, labels and scores."""
    rng = np.random.default_rng(0)
    sample = draw(Setting(size // OUTPUTS_PER_PROMPT, OUTPUTS_PER_PROMPT), rng)
    items = [
        Item(
            f"i{n}",
            task=f"Question {n // OUTPUTS_PER_PROMPT}?",
            output="An answer. " * int(rng.integers(5, 60)),
            system=f"system {n % OUTPUTS_PER_PROMPT}",
            group=str(n // OUTPUTS_PER_PROMPT),
            metadata={"topic": f"topic {rng.integers(8)}"},
        )
        for n in range(size)
    ]
    owner = Caller.owner(path)
    access = make_study(owner, study_items=items)

    def words(passed):
        return np.where(passed, "yes", "no").tolist()

    for name, passed in (("ana", sample.passed), ("ben", sample.second_person)):
        answers = zip(items, words(passed), strict=True)
        add_labels(access, [Label(item.id, GROUNDED.name, name, word) for item, word in answers])
    for field, values in {
        "probability": sample.probability.tolist(),
        "label": words(sample.other_judge),
        "score": (sample.probability + rng.normal(size=size)).tolist(),
    }.items():
        said = zip(items, values, strict=True)
        add_verdicts(access, field, [Verdict(i.id, GROUNDED.name, **{field: v}) for i, v in said])
    owner.database.close()


def whole_report(folder, size):
    """Seconds for `workbench report --json` in a process of its own, start-up included."""
    database, output = folder / f"{size}.db", folder / "report.json"
    # A child counts the memory of its parent, so the study is built in another one.
    subprocess.run([sys.executable, "-m", __spec__.name, str(database), str(size)], check=True)
    command = [sys.executable, "-m", "workbench", "--db", database, "report", "study", "--json"]
    started = time.perf_counter()
    with output.open("w") as printed:
        _, status, used = os.wait4(subprocess.Popen(command, stdout=printed).pid, 0)
    seconds = time.perf_counter() - started
    assert status == 0
    assert len(json.loads(output.read_text())["criteria"][GROUNDED.name]["judges"]) == 3
    print(
        f"Report on {size:,} labelled items and three judges: {seconds:.1f} s "
        f"({used.ru_utime + used.ru_stime:.1f} s of CPU), {used.ru_maxrss / 1024:.0f} MB"
    )
    return seconds


def main():
    with tempfile.TemporaryDirectory() as folder:
        small, large = (whole_report(Path(folder), size) for size in (10_000, 100_000))
    print(f"Growth: {large / small:.1f}x (targets: about 15 s and 1 GB at 100,000; at most 12x)")
    kappa_interval()


if __name__ == "__main__":
    if sys.argv[1:]:
        build_study(sys.argv[1], int(sys.argv[2]))
    else:
        main()
