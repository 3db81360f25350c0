"""What a certificate counted, and why it may be weaker than it looks."""

from collections.abc import Iterator, Mapping

from workbench.analysis.thresholds.analysis import Analysis, Bar
from workbench.analysis.thresholds.choice import Choice
from workbench.analysis.thresholds.sides import Edge
from workbench.domain.imports import Edits
from workbench.domain.phrases import counted, percent
from workbench.domain.policy import Policy, Zone
from workbench.domain.study import Seal
from workbench.presentation.caveats import (
    corrected_labels,
    excluded_after_verdicts,
    labels_lacked_text,
)
from workbench.presentation.sampling import PILOT_NOTE
from workbench.presentation.thresholds.confirmation import draw_notes, draw_warnings
from workbench.presentation.thresholds.wording import terms_for


def choice_warnings(choice: Choice) -> list[str]:
    analysis = choice.analysis
    overlap, edges = (
        _on_overlap(analysis, choice.policy),
        _on_weak_edges(analysis, choice.weak_edges),
    )
    edits = _on_edits(analysis.judged.evidence.edits)
    history = _on_history(analysis) if choice.rests_on_sample else ()
    return [*overlap, *edges, *edits, *history, *draw_warnings(analysis)]


def evidence_notes(analysis: Analysis) -> Iterator[str]:
    items = analysis.items
    weighted, prompts = items["weight"].nunique() > 1, items["cluster"].nunique()
    source = counted(len(items), "labelled held-out item" if analysis.held_out else "labelled item")
    design = "weighted by how they were drawn" if weighted else "taken to be a uniform sample"
    design = "picked by hand" if analysis.barred is Bar.HAND_PICKED else design
    yield f"Based on {source}, {design}."
    if analysis.judged.evidence.is_pilot:
        yield PILOT_NOTE
    if prompts < len(items):
        yield (
            f"They share {counted(prompts, 'prompt')}, "
            "so they count for less than as many independent items."
        )
    if unlabelled := analysis.sample - len(items):
        yield f"Left out: {counted(unlabelled, 'item')} without a label."
    if excluded := analysis.judged.evidence.edits.excluded:
        yield f"Left out: {counted(excluded, 'excluded item')}."
    if unanswered := int(items["pass_value"].isna().sum()):
        yield f"Always reviewed: {counted(unanswered, 'item')} without a usable verdict."
    if disputed := int(items["disputed"].sum()):
        split = f"People are split on {counted(disputed, 'item')}, counted as errors on every side."
        yield split + _on_settling(analysis)
    yield from draw_notes(analysis)


def seal_sentence(seal: Seal) -> str:
    if not seal.sealed:
        return "Nothing is held out, so certificates use every labelled item."
    return (
        f"{seal.held_out:,} of the sample's {seal.sample:,} items are held out. "
        "Pages for tuning leave them out, and proofs and certificates use them alone."
    )


def _on_overlap(analysis: Analysis, policy: Policy) -> list[str]:
    overlap = policy.overlap
    if overlap is None:
        return []
    accept, reject = analysis.sides[Zone.ACCEPT], analysis.sides[Zone.REJECT]
    low, high = accept.written(overlap[0]), reject.written(overlap[1])
    span = f"of {low}" if low == high else f"from {low} to {high}"
    warning = f"The thresholds overlap, so values {span} are reviewed."
    higher, lower = analysis.recommended(Zone.ACCEPT), analysis.recommended(Zone.REJECT)
    if higher is not None and lower is not None:
        warning += (
            f" Accepting from {accept.written(higher)} and rejecting up to {reject.written(lower)} "
            "is certified, and has no overlap."
        )
    return [warning]


def _on_weak_edges(analysis: Analysis, edges: Mapping[Zone, Edge]) -> list[str]:
    """A limit is on the whole zone, so a clean core can hide an edge that is mostly wrong."""
    warnings, or_disputed = [], " or disputed" if analysis.items["disputed"].any() else ""
    for zone, edge in edges.items():
        side, terms = analysis.sides[zone], terms_for(zone, analysis.criterion)
        warnings.append(
            f"The last {edge.n:,} labelled {terms.unit}s that the {zone} threshold takes in "
            f"are mostly {terms.wrong}{or_disputed}: {percent(edge.rate)}. A threshold of "
            f"{side.written(edge.threshold)} leaves them to people, and is certified too."
        )
    return warnings


def _on_edits(edits: Edits) -> Iterator[str]:
    if edits.excluded_after_verdicts:
        yield excluded_after_verdicts(edits.excluded_after_verdicts)
    if edits.labels_lacking_text:
        yield labels_lacked_text(edits.labels_lacking_text)


def _on_history(analysis: Analysis) -> Iterator[str]:
    history, held_out = analysis.history, analysis.held_out
    if analysis.unfinished:
        yield (
            f"Provisional: labelling is unfinished on {analysis.unfinished:,} of "
            f"{counted(analysis.sample, 'item')}. Stopping as soon as a threshold is certified "
            "breaks the guarantee."
        )
    if history.breaches and not history.refutations:
        yield (
            "This judge has had a breach in production. If the traffic changed, and not the judge, "
            "a sample from before then proves nothing: audit the next batches closely."
        )
    if history.versions_tried > 1:
        remedy = "" if held_out else " Hold out a part before you tune it further."
        when = " before they were held out" if held_out else ""
        tried = "fitted judges" if analysis.judge.is_fitted else "versions of this judge"
        yield (
            f"{history.versions_tried} {tried} were tried on these items{when}, "
            f"so it may do better on them than on new outputs.{remedy}"
        )
    if corrected := analysis.items.index.isin(analysis.judged.evidence.corrected).sum():
        yield corrected_labels(int(corrected))
    if history.seals_opened and held_out:
        yield "The held-out part has been opened before, so its items may have been seen."


def _on_settling(analysis: Analysis) -> str:
    gains = [
        f"the {zone} side would certify {percent(side.share(side.best))} of items in place of "
        f"{percent(now.share(now.best))}"
        for zone, side in analysis.hopeful.items()
        if side.best != (now := analysis.sides[zone]).best
    ]
    if gains:
        return f" Were all settled the judge's way, {', and '.join(gains)}."
    return " Settling them would not change what is certified." * bool(analysis.hopeful)
