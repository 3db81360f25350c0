"""Weeks of nq301 traffic through the route, with people's real labels as the reviews."""

import socket
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random
from threading import Thread
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import uvicorn
from scipy.special import expit, logit
from starlette.applications import Starlette

from tests.support.live import Application
from tests.support.monitoring import review_elsewhere
from workbench.domain.policy import Limits
from workbench.web.api_routes import api_routes
from workbench.workflows.evidence import load_judged
from workbench.workflows.live import storing
from workbench.workflows.thresholds import choose, load_analysis, save_policy
from workbench.workflows.triage.batches import list_batches

WEEKS, LENIENT_FROM, A_WEEK = 12, 8, 100
_LENIENCY = 4.0
"""In log-odds."""


def nq301_in_force(study):
    analysis = load_analysis(study, None, "bem", Limits(0.15))
    assert save_policy(study, choose(analysis, analysis.widest("accept"), None).policy).certified
    return study


@contextmanager
def routes_served(owner):
    """On a thread of this process, so that a replay can set their clock and seed their audits."""
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=api_routes(owner)), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{listening.getsockname()[1]}")
        finally:
            server.should_exit = True
            thread.join()


def replay(study, server):
    """Yields each week's number and decisions, once its reviews and audits are labelled."""
    items = load_judged(study, None, "bem").items.dropna(subset=["pass_value", "human_label"])
    application = Application(study, server, judge="bem", audit_share=0.4)
    rng = np.random.default_rng(0)
    draw, start = Random(0).random, datetime.now(UTC) - timedelta(weeks=WEEKS + 1)
    for week in range(1, WEEKS + 1):
        traffic = items.sample(A_WEEK, random_state=rng).set_index("external_id")
        said = expit(logit(traffic["pass_value"]) + _LENIENCY * (week >= LENIENT_FROM))
        posted = [
            {"id": f"{week}/{name}", "output": name, "group": traffic["group"][name]}
            | {"verdicts": [{"probability": probability}]}
            for name, probability in said.items()
        ]
        today = start + timedelta(weeks=week)
        with patch.multiple(storing, now=lambda today=today: today, _draw=draw):
            decided = application.decide(posted)
        truth = traffic["human_label"].to_dict()
        review_elsewhere(study, list_batches(study)[0].id, lambda row, t=truth: t[row["output"]])
        yield week, decided
