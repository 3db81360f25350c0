"""What a lead ends with who takes whichever way forward is ranked first."""

from tests.support.confirmation_simulations import JUST_OVER, binormal, just_over_at_the_top, noise
from tests.support.lead_simulation import follow_advice
from workbench.analysis.thresholds.remedies import Way

RUNS = 500
SETTINGS = [
    ("Top half just over the limit", 100, just_over_at_the_top(0.5)),
    ("Top half just over the limit", 300, just_over_at_the_top(0.5)),
    ("Top 80% just over, with two useless judges", 100, just_over_at_the_top(0.8, useless=2)),
    ("Top 80% just over, with two useless judges", 300, just_over_at_the_top(0.8, useless=2)),
    ("Three judges of pure noise", 100, noise(JUST_OVER, inputs=3)),
    ("The same, five a prompt", 100, noise(JUST_OVER, inputs=3, per_prompt=5, correlation=0.3)),
    ("Binormal d = 1.5, 70% pass", 100, binormal(1.5, 0.7)),
    ("Binormal d = 2.5, 30% pass", 100, binormal(2.5, 0.3)),
]

if __name__ == "__main__":
    print("| Setting | Labels | False certificates | Ended with a looser limit | Share certified |")
    for name, labels, traffic in SETTINGS:
        ended = follow_advice(traffic, labels, RUNS)
        figures = ended["false"], ended["way"] == Way.LOOSEN, ended["share"]
        print(f"| {name} | {labels} |", *(f"{each.mean():.1%} |" for each in figures), flush=True)
