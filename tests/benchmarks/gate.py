"""How often the regression check fails or passes a simulated change."""

from tests.support.gate_simulation import BASELINE, CHANGES, result_shares
from workbench.domain.regression_set import Result

TRIALS = 1_000


def cell(n, recalls, group_size=1):
    shares = result_shares(n, recalls, TRIALS, group_size)
    return f"{shares[Result.FAIL]:6.1%} /{shares[Result.PASS]:6.1%}"


if __name__ == "__main__":
    print(f"Fail / pass over {TRIALS:,} checks, at 100, 300 and 1,000 items")
    print("(targets: no change fails at most 5%; more lenient at least 80% at 300)")
    for name, recalls in CHANGES.items():
        print(f"  {name:<26}", *(cell(n, recalls) for n in (100, 300, 1_000)), sep="   ")
    grouped = (cell(n, BASELINE, group_size=5) for n in (100, 300, 1_000))
    print(f"  {'no change, groups of 5':<26}", *grouped, sep="   ")
