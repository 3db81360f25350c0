from tests.support.calibrated import calibrated_study
from tests.support.judge_server import JudgeServer
from tests.support.live import Application, output
from tests.support.monitoring import accept_watch
from tests.support.replay import LENIENT_FROM, WEEKS, nq301_in_force, replay, routes_served
from tests.support.studies import join
from tests.support.triage import review
from tests.support.waiting import wait_until
from workbench.workflows.monitoring.alerts import record_breaches
from workbench.workflows.monitoring.overview import load_trends
from workbench.workflows.studies import configure


def test_a_judge_that_turns_lenient_in_week_eight_is_caught_and_not_before(sqlite_owner, dataset):
    study, held = nq301_in_force(dataset("nq301")), []
    configure(study, review_on_breach=True)
    with routes_served(sqlite_owner) as server:
        for week, decided in replay(study, server):
            record_breaches(study)
            held += [week] * all(each["action"] == "review" for each in decided)
            if week == LENIENT_FROM - 1:
                assert accept_watch(study).breach is None
    assert LENIENT_FROM < held[0] <= LENIENT_FROM + 3
    assert held == list(range(held[0], WEEKS + 1))
    [trend] = load_trends(study)
    assert (len(trend.periods), trend.watched.watches[0].state) == (WEEKS, "breached")
    assert trend.total.pass_rate.low < 816 / 1490 < trend.total.pass_rate.high


def test_the_server_posts_a_breach_as_labels_arrive_and_holds_the_route(sqlite_owner, start_server):
    study, _ = calibrated_study(sqlite_owner)
    configure(study, review_on_breach=True)
    with JudgeServer(lambda _: {}) as receiver:
        server = start_server(env={"WORKBENCH_WEBHOOK": f"{receiver.url}/s3cret"})
        application = Application(study, server, audit_share=1)
        before = application.decide([output(f"o{n}") for n in range(10)])
        review(join(study, "third"), lambda *_: "no")
        [alert] = wait_until(lambda: receiver.received)
    assert (alert.body["event"], alert.body["reviewing_everything"]) == ("breach", True)
    after = application.decide(output("later"))
    assert (before[0]["action"], after["action"]) == ("accept", "review")
    assert after["reason"].startswith("Held after a breach")
    assert "s3cret" not in server.log.read_text()
