import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import choose, fill, go_to, open_view, press, settled
from tests.support.studies import GROUNDED, add_labels, add_verdicts, make_study
from tests.support.waiting import wait_until
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.verdict import Verdict
from workbench.workflows.thresholds import saved_policies

TRAP = "R$ 50 ou R$ 80 ![x](/trap.png)"


def study_with_three_bands(owner):
    """At 0.9, 0.6 and 0.1 the judge has 2, 40 and 98 bad outputs. It likes those by `bot-a`."""
    probabilities = np.repeat([0.9, 0.6, 0.1], 100).tolist()
    bad = [n % 100 < (2, 40, 98)[n // 100] for n in range(300)]
    outputs = [
        Item(f"i{n}", output=TRAP, group=f"p{n % 150}", system="bot-a" if n < 190 else "bot-b")
        for n in range(300)
    ]
    access = make_study(owner, (GROUNDED,), outputs)
    add_labels(
        access, [Label(f"i{n}", "grounded", "ana", "no" if b else "yes") for n, b in enumerate(bad)]
    )
    said = [
        Verdict(f"i{n}", "grounded", probability=p, rationale=f"Reason {n}.")
        for n, p in enumerate(probabilities)
    ]
    add_verdicts(access, "jev", said)
    return access


def test_a_lead_moves_the_thresholds_saves_them_and_seals(sqlite_owner, server, visit):
    access = study_with_three_bands(sqlite_owner)
    page = visit(server.lead_link, "Thresholds")
    rule = page.locator(".wb-headline")
    expect(rule).to_contain_text("Accept at 0.9 or above. That covers 33% of outputs, and with 95%")
    expect(rule).to_contain_text("Reject at 0.1 or below.")

    page.get_by_role("slider", name="Accept threshold").press("ArrowLeft")
    expect(rule).to_contain_text("Accept at 0.6 or above (not certified). That covers 67%")
    press(page, "Save the policy, marked not certified")
    expect(page.get_by_text("This is the saved policy.")).to_be_visible()
    expect(page.get_by_text("Saved policy:")).to_have_count(0)

    fill(page, "Exact accept threshold", "85")
    expect(page.get_by_role("alert").filter(has_text="must be from 0 to 1")).to_be_visible()
    fill(page, "Exact accept threshold", "0.85")
    expect(rule).to_contain_text("Accept at 0.85 or above. That covers 33%")
    expect(page.get_by_text("Saved policy: accept at 0.6 or above (not certified)")).to_be_visible()
    page.get_by_role("slider", name="Reject threshold").press("ArrowLeft")
    expect(page.get_by_text("The reject side is left to people.")).to_be_visible()
    settled(page)
    press(page, "Save the policy")
    expect(page.get_by_text("This is the saved policy. It follows 1 earlier")).to_be_visible()
    saved = [entry.policy for entry in saved_policies(access)]
    assert [(p.accept.threshold, p.reject.threshold) for p in saved] == [(0.6, 0.1), (0.85, None)]
    page.reload()
    expect(page.get_by_text("This is the saved policy.")).to_be_visible()
    save = page.get_by_role("button", name="Save the policy")
    expect(save).to_have_attribute("kind", "secondary")
    expect(rule).to_contain_text("Accept at 0.85 or above.")

    fill(page, "Good among rejected, at most %", "20")
    expect(rule).to_contain_text("Reject at 0.1 or below.")
    expect(rule).to_contain_text("Accept at 0.85 or above.")
    fill(page, "Bad among accepted, at most %", "1")
    press(page, "as the accept limit")
    expect(rule).to_contain_text("Accept at 0.9 or above. That covers 33%")
    fill(page, "Bad among accepted, at most %", "30")
    expect(rule).to_contain_text("Accept at 0.6 or above. That covers 67%")
    fill(page, "Good among rejected, at most %", "45")
    expect(page.get_by_text("Of the pairs that do not")).to_be_visible()
    expect(page.get_by_text("This is not saved.")).to_be_visible()
    expect(save).to_have_attribute("kind", "primary")
    expect(page.get_by_label("Exact accept threshold")).to_have_value("0.6")
    expect(page.get_by_label("Exact reject threshold")).to_have_value("0.1")
    page.get_by_text("Held-out part", exact=True).click()
    settled(page)
    press(page, "Hold out this share")
    expect(page.get_by_text("Based on 150 labelled held-out items")).to_be_visible()
    expect(page.get_by_text("The items that it would get wrong")).to_have_count(0)


def test_what_is_shown_is_saved_and_later_labels_are_held_against_it(sqlite_owner, server, visit):
    access = make_study(sqlite_owner, study_items=[Item(f"i{n}", output="x") for n in range(150)])
    add_labels(access, [Label(f"i{n}", "grounded", "ana", "yes") for n in range(150)])
    said = [Verdict(f"i{n}", "grounded", probability=0.5 + n / 301) for n in range(150)]
    add_verdicts(access, "jev", said)
    page = visit(server.lead_link, "Thresholds")
    slider, save = (
        page.get_by_role("slider", name="Accept threshold"),
        page.get_by_role("button", name="Save the policy"),
    )
    shown = []
    for pace in (100, 250):
        for _ in range(5):
            slider.press("ArrowRight", delay=pace)
        # A busy browser can drop a press, so the slider says where it ended.
        shown.append(float(slider.get_attribute("aria-valuetext")))
        save.dblclick()
        wait_until(lambda: len(saved_policies(access)) == len(shown))
        expect(page.get_by_text("This is the saved policy.")).to_be_visible()
    saved = [each.policy.accept.threshold for each in saved_policies(access)]
    assert 0.5 < saved[0] < saved[1] and saved == pytest.approx(shown, abs=0.001)

    fill(page, "Exact accept threshold", "0.61")
    fill(page, "Bad among accepted, at most %", "12")
    expect(page.get_by_label("Exact accept threshold")).to_have_value("0.61")
    add_labels(access, [Label(f"i{n}", "grounded", "bo", "no") for n in range(100, 140)])
    press(page, "Save the policy")
    expect(page.get_by_text("Nothing was saved: new labels")).to_be_visible()
    expect(page.get_by_role("alert").filter(has_text="no longer holds")).to_be_visible()
    assert len(saved_policies(access)) == 2


def test_one_press_drops_an_edge_that_is_mostly_wrong(sqlite_owner, server, visit):
    access = make_study(sqlite_owner, study_items=[Item(f"i{n}", output="x") for n in range(150)])
    add_labels(
        access, [Label(f"i{n}", "grounded", "ana", "no" if n < 2 else "yes") for n in range(150)]
    )
    said = [Verdict(f"i{n}", "grounded", probability=0.01 if n < 2 else 0.9) for n in range(150)]
    add_verdicts(access, "jev", said)
    page = visit(server.lead_link, "Thresholds")
    expect(page.get_by_text("are mostly bad: 100%")).to_be_visible()
    press(page, "Use 0.9 as the accept threshold")
    expect(page.locator(".wb-headline")).to_contain_text("Accept at 0.9 or above.")


def test_a_lead_names_the_judges_model_and_reads_the_worst_group(sqlite_owner, server, visit):
    study_with_three_bands(sqlite_owner)
    page = visit()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    open_view(page, server.lead_link, "Bias")
    choose(page, "Which model is this judge?", "bot-a")
    press(page, "Save")
    expect(page.locator(".wb-headline")).to_contain_text("favours its own model's outputs")
    expect(page.get_by_text("own model wrote 190 of the 300 outputs")).to_be_visible()
    page.get_by_text("Self-preference: example items").click()
    expect(page.get_by_text("Reason 0.")).to_be_visible()

    go_to(page, "Groups")
    expect(page.get_by_text("Agreement with people's order: 0%.")).to_be_visible()
    expect(page.get_by_text("Reward 0.90, advantage +1.00.")).to_be_visible()
    expect(page.get_by_text("R$ 50 ou R$ 80")).to_have_count(2)
    settled(page)
    assert not [url for url in requested if "trap" in url]
