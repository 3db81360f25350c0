"""A server that keeps what it has read must see what one that has just started would."""

import pytest
from pandas.testing import assert_frame_equal

from tests.support import studies
from tests.support.cards import submission
from tests.support.large_studies import build_study
from workbench.analysis.thresholds.confirmation_plan import plan_draw
from workbench.domain.policy import Limits, Zone
from workbench.domain.sample import SampleDesign
from workbench.domain.verdict import Verdict
from workbench.workflows.access import Caller
from workbench.workflows.evidence import load_judged
from workbench.workflows.labelling import blind, disputes
from workbench.workflows.sampling import draw_sample
from workbench.workflows.thresholds import pool as pool_reading


def test_what_is_kept_follows_every_change_made_by_another_process(owner):
    study = studies.make_study(owner, study_items=studies.numbered_items(8))
    location = owner.database.url.render_as_string(hide_password=False).replace("+psycopg", "")
    server = Caller.owner(location)

    def seen():
        kept = load_judged(server.study("study"), None, "judge")
        started = Caller.owner(location)
        fresh = load_judged(started.study("study"), None, "judge")
        started.database.close()
        assert_frame_equal(kept.items, fresh.items)
        assert_frame_equal(kept.evidence.labels, fresh.evidence.labels)
        return kept

    def judge(*numbers):
        studies.add_verdicts(
            study, "judge", [Verdict(f"i{n}", studies.GROUNDED.name, label="no") for n in numbers]
        )

    judge(0, 1, 2)
    seen()
    draw_sample(study, SampleDesign(1))
    judge(3, 4, 5, 6, 7)
    ana, ben = studies.join(study, "ana"), studies.join(study, "ben")
    card = blind.next_card(ana)
    blind.submit(ana, submission(card, "yes"))
    before = seen()
    blind.submit(ana, submission(card, None, "withdrawn"))
    assert seen().evidence.labels.empty
    blind.submit(ana, submission(blind.next_card(ana), "yes"))
    blind.submit(ben, submission(blind.next_card(ben), "no"))
    assert seen().items["human_label"].isna().all()
    disputes.submit(study, submission(disputes.next_card(study), "no"))
    after = seen()
    assert after.items["human_label"].tolist() == ["no"]
    assert after.verdicts is before.verdicts

    studies.import_items(study, studies.numbered_items(10)[8:])
    draw_sample(study, SampleDesign(10))
    assert seen().items["judge_label"].count() == 8
    judge(8)
    assert seen().items["judge_label"].count() == 9
    server.database.close()


def test_part_of_a_large_pool_forecasts_a_draw_as_the_whole_does(tmp_path, monkeypatch):
    monkeypatch.setattr(pool_reading, "_ITEMS_TO_FORECAST", 2_000)
    build_study(tmp_path / "pool.db", 200, pool=6_000, judges=2)
    study = Caller.owner(tmp_path / "pool.db").study("study")

    def plans(judge):
        judged = load_judged(study, None, judge)
        pools = pool_reading.load_pool(study, judged), pool_reading.pool_to_forecast(study, judged)
        assert len(pools[1]) < len(pools[0]) / 2
        assert pools[1]["is_fresh"].equals(pools[0].loc[pools[1].index, "is_fresh"])
        return [plan_draw(judged, pool, Zone.ACCEPT, Limits(), 200) for pool in pools]

    whole, part = plans("probability0")
    assert part.expected_share == pytest.approx(whole.expected_share, abs=0.03)
    whole, part = plans("label1")
    assert part.count == pytest.approx(whole.count, rel=0.05)
    study.caller.database.close()
