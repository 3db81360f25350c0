"""What the audits say of a policy, for Home, the page, the command and the webhook."""

from collections.abc import Iterator, Sequence
from typing import Any

from workbench.analysis.monitoring.trend import Watched
from workbench.analysis.monitoring.watch import Watch, WatchState, newly_proved
from workbench.domain.breach import Breach, Hold
from workbench.domain.phrases import counted, in_words, moment, percent, with_interval
from workbench.domain.policy import Policy, Zone
from workbench.domain.study import Study
from workbench.presentation.thresholds.wording import exact_percent

NOTHING_TO_WATCH = "There is nothing to watch yet. Save a policy, or put a policy on trial."
_ENOUGH_TO_FORECAST = 20


def title(policy: Policy) -> str:
    return f"{policy.judge} on {policy.criterion}"


def verdict_on(watched: Watched) -> str:
    """The one thing to know."""
    policy, watches = watched.policy, watched.watches
    if watched.is_ready:
        sides = _sides(newly_proved(policy, watches))
        return (
            f"That is enough evidence: reviews have proved the {sides} of {title(policy)}, with "
            f"{exact_percent(policy.confidence)} confidence. You can put it in force."
        )
    if watched.breached:
        return " ".join(breach_sentence(policy, each) for each in watched.breached)
    audited = sum(each.error.n for each in watches)
    if policy.on_trial:
        tried = sum(each.error.n for each in watches if not policy.side(each.zone).certified)
        return (
            f"The policy of {title(policy)} is on trial, so people review everything. "
            f"They have labelled {counted(tried, 'output')} that it would have decided, which is "
            "not yet enough."
        )
    if not audited and any(each.held_up for each in watches):
        return f"No audit of {title(policy)} counts yet, so its error is unknown."
    is_afresh = policy.refuted_zones or any(each.restarts for each in watches)
    if not audited and is_afresh:
        return (
            f"The policy of {title(policy)} is deciding after a breach. No new audit is labelled "
            "yet, so its error is unknown."
        )
    if not audited:
        return f"No audit of {title(policy)} is labelled yet, so its error is unknown."
    if all(each.state is WatchState.CONFIRMED for each in watches):
        since = " again, after a breach" if is_afresh else ", with no breach"
        return f"Audits confirm that {title(policy)} keeps its promise{since}."
    said = (
        f"No {'new ' * bool(is_afresh)}breach has been raised in {counted(audited, 'audit')} "
        f"of the present policy of {title(policy)}."
    )
    if policy.refuted_zones:
        said += " After an earlier one, it has no certificate until audits confirm it."
    if over := [w for w in watches if (w.error.value or 0) > policy.side(w.zone).max_error]:
        return f"{said} But so far the error on the {_sides(over)} is over the limit."
    return said


def breach_sentence(policy: Policy, watch: Watch) -> str:
    return f"Breach: {broken_limit(policy, watch)}"


def broken_limit(policy: Policy, watch: Watch) -> str:
    assert watch.breach is not None
    limit = policy.side(watch.zone).max_error
    return f"{title(policy)} has broken its limit. {bad_run(watch.zone, watch.breach, limit)}"


def bad_run(zone: Zone, breach: Breach, limit: float) -> str:
    return (
        f"In a run of {counted(breach.audits, 'audit')} on the {zone} side, {breach.errors:,} were "
        f"wrong ({percent(breach.errors / breach.audits)}), against a limit of "
        f"{exact_percent(limit)}."
    )


def consequence(watched: Watched) -> str | None:
    """What is happening to new outputs, where a lead might not expect it."""
    if watched.hold is Hold.BREACH:
        return "Everything goes to review until a lead acts."
    if watched.hold is Hold.TRIAL and not watched.policy.on_trial:
        return "Everything goes to review while this judge has a policy on trial."
    if watched.breached and not watched.hold:
        return "The policy is still deciding."
    return None


def left_to_people(watched: Watched) -> str | None:
    """What putting a trial in force now would give up."""
    policy = watched.policy
    proved = newly_proved(policy, watched.watches)
    rest = [w for w in watched.watches if not (w in proved or policy.side(w.zone).certified)]
    if not (rest and policy.on_trial):
        return None
    return f"The {_sides(rest)} is not proved, and would be left to people."


def side_sentence(policy: Policy, watch: Watch) -> str:
    side, reach = policy.side(watch.zone), "above" if watch.zone is Zone.ACCEPT else "below"
    opening = f"{watch.zone.title()} at {side.threshold:.6g} or {reach}:"
    limit = f"a limit of {exact_percent(side.max_error)}"
    if not watch.error.n:
        state = "counts" if watch.held_up else "is labelled"
        return f"{opening} no {'new ' * bool(watch.restarts)}audit {state} yet, against {limit}."
    found = (
        f"{opening} {counted(watch.errors, 'error')} in {counted(watch.error.n, 'audit')}, "
        f"or {with_interval(watch.error, percent)}, against {limit}."
    )
    if watch.state is not WatchState.GATHERING:
        return f"{found} {watch.state.capitalize()}."
    if side.certified or len(watch.proof_readings) < _ENOUGH_TO_FORECAST:
        return f"{found} Still gathering."
    if watch.to_go is None:
        return f"{found} At this rate it will not be proved: try a stricter threshold."
    return f"{found} At this rate, about {float(f'{watch.to_go:.2g}'):,.0f} more will prove it."


def side_notes(watch: Watch) -> Iterator[str]:
    """What the tests left out."""
    zone = watch.zone
    if watch.held_up:
        yield (
            f"{counted(watch.held_up, f'labelled {zone} audit')} cannot count yet: audits count in "
            f"the order drawn, and batch {watch.held_up_by} has an unlabelled one."
        )
    if watch.unanswered:
        yield (
            f"People could not tell on {counted(watch.unanswered, f'{zone} audit')}. Until "
            "they are settled in Triage, those count against a proof, and not toward a breach."
        )
    passed_over = watch.error.n + watch.unanswered - len(watch.proof_readings)
    if passed_over and watch.state is WatchState.GATHERING:
        yield (
            f"Not counted toward a proof: {counted(passed_over, f'{zone} audit')} whose prompt was "
            "audited before, or whose review was not blind."
        )
    if watch.restarts and (since := watch.restarts[-1].cleared_at):
        yield (
            f"After {counted(len(watch.restarts), 'breach', 'breaches')}, the {zone} side has been "
            f"watched afresh since {moment(since)}."
        )


def alert_json(study: Study, policy: Policy, watch: Watch, breach_id: int) -> dict[str, Any]:
    """These keys are a public promise. Chat services show `text`."""
    text = f'Study "{study.name}". {breach_sentence(policy, watch)}'
    is_held = study.review_on_breach or study.high_stakes or policy.on_trial
    return {
        "event": "breach",
        "id": breach_id,
        # Those services read angle brackets as links and mentions.
        "text": text.replace("<", "&lt;").replace(">", "&gt;"),
        "study": study.name,
        "reviewing_everything": is_held,
    } | side_json(policy, watch)


def side_json(policy: Policy, watch: Watch) -> dict[str, Any]:
    side, breach = policy.side(watch.zone), watch.breach
    return {
        "criterion": policy.criterion,
        "judge": policy.judge,
        "version": policy.version,
        "side": watch.zone.value,
        "threshold": side.threshold,
        "max_error": side.max_error,
        "audited": watch.error.n,
        "errors": watch.errors,
        "state": watch.state.value,
        "breach": breach and {"audits": breach.audits, "errors": breach.errors},
    }


def _sides(watches: Sequence[Watch]) -> str:
    return in_words(each.zone for each in watches) + (" sides" if len(watches) > 1 else " side")
