"""Commands that decide what a judge may do alone."""

import json
from typing import Annotated

import typer

from workbench.cli.common import CriterionName, JudgeName, StudyName, open_study, say
from workbench.domain.errors import WorkbenchError
from workbench.domain.policy import DEFAULT_CONFIDENCE, DEFAULT_MAX_ERROR, Limits, Zone
from workbench.domain.provenance import Provenance

commands = typer.Typer()
Threshold = Annotated[
    str | None,
    typer.Option(
        metavar="T",
        help='A threshold of your own, or "none" to leave this side to people.',
        show_default="the widest certified",
    ),
]


@commands.command()
def thresholds(
    context: typer.Context,
    study: StudyName,
    judge: JudgeName,
    criterion: CriterionName = None,
    max_error: Annotated[
        float, typer.Option(help="The share of accepted outputs that may be bad.")
    ] = DEFAULT_MAX_ERROR,
    max_reject_error: Annotated[
        float | None,
        typer.Option(
            help="The share of rejected outputs that may be good.", show_default="as --max-error"
        ),
    ] = None,
    confidence: Annotated[float, typer.Option(help="For each side.")] = DEFAULT_CONFIDENCE,
    accept: Threshold = None,
    reject: Threshold = None,
    no_overlap: Annotated[
        bool,
        typer.Option(
            "--no-overlap",
            help="Where the widest thresholds overlap, take the pair that decides the most, as the "
            "app does.",
        ),
    ] = False,
    save: Annotated[
        bool, typer.Option("--save", help="Put this policy in force. It ends any trial.")
    ] = False,
    trial: Annotated[
        bool,
        typer.Option(
            "--trial",
            help="Put it on trial: people review everything, and their answers may prove it. "
            "Thresholds then default to the most promising.",
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Find the thresholds at which a judge's error is certified, or test your own."""
    from workbench.analysis.thresholds.trial import worth_a_trial
    from workbench.cli.report_text import print_blocks
    from workbench.presentation.thresholds.outline import choice_outline
    from workbench.presentation.thresholds.remedies import remedies_json
    from workbench.presentation.thresholds.saved import saved_warning
    from workbench.presentation.thresholds.section import choice_json
    from workbench.workflows.monitoring.acting import put_on_trial
    from workbench.workflows.reporting import load_remedies
    from workbench.workflows.thresholds import choose, load_analysis, save_policy, saved_policies
    from workbench.workflows.thresholds.policies import latest_policies, policy_in_force

    if no_overlap and not (accept is None and reject is None):
        raise WorkbenchError("--no-overlap chooses both thresholds. Drop --accept and --reject.")
    if save and trial:
        raise WorkbenchError("Give --save or --trial, not both.")
    reject_limit = max_error if max_reject_error is None else max_reject_error
    limits = Limits(max_error, reject_limit, confidence)
    access = open_study(context, study)
    analysis = load_analysis(access, criterion, judge, limits)
    default = analysis.recommended if no_overlap else analysis.widest
    usual = worth_a_trial(analysis) if trial else (default(Zone.ACCEPT), default(Zone.REJECT))
    before = saved_policies(access)
    in_force = policy_in_force(before, analysis.criterion.name, analysis.judge)
    choice = choose(
        analysis,
        usual[0] if accept is None else _threshold(accept),
        usual[1] if reject is None else _threshold(reject),
        in_force,
    )
    if trial:
        put_on_trial(access, choice.policy)
        say("The policy is on trial. Triage new outputs, and follow it with `workbench monitor`.")
    if accept is None and reject is None and choice.policy.overlap:
        say("Add --no-overlap to leave people fewer reviews.")
    if save:
        saved = save_policy(access, choice.policy)
        mark = "marked as not certified" if saved.decides else "which reviews everything"
        say("Saved the policy." if choice.policy.certified else f"Saved the policy, {mark}.")
        was = in_force.policy if in_force and not in_force.stale else None
        if was and was.on_trial and was.version == saved.version:
            say(
                "That ended the trial, without its proof. To go on with it, put the same "
                "thresholds on trial again: its reviews so far still count."
            )
    for each in latest_policies(saved_policies(access) if save or trial else before):
        is_own = (each.policy.judge, each.policy.criterion) == (
            analysis.judge.name,
            analysis.criterion.name,
        )
        if is_own and (warning := saved_warning(each)):
            say(f"Warning: {warning}")
    ways = load_remedies(access, analysis)
    if as_json:
        typer.echo(json.dumps(choice_json(choice) | {"remedies": remedies_json(ways)}, indent=2))
    else:
        print_blocks(choice_outline(choice, ways, access.study().notice))
        _name_commands({each.way for side in ways for each in side.ways[:1]})


@commands.command()
def seal(
    context: typer.Context,
    study: StudyName,
    share: Annotated[float, typer.Option(help="The share of the prompts to hold out.")] = 0.5,
    reopen: Annotated[bool, typer.Option("--open", help="Open the held-out part.")] = False,
) -> None:
    """Hold out part of the sample, to certify a judge on items that it was not tuned on."""
    from workbench.presentation.thresholds.caveats import seal_sentence
    from workbench.workflows.thresholds import held_out

    access = open_study(context, study)
    say(seal_sentence(held_out.open_seal(access) if reopen else held_out.seal(access, share)))


@commands.command()
def describe(
    context: typer.Context,
    study: StudyName,
    judge: JudgeName,
    model: Annotated[
        str | None, typer.Option(help="Its model, spelled as in the items' system column.")
    ] = None,
    wrote_outputs: Annotated[
        bool, typer.Option("--wrote-outputs", help="Its model wrote the study's outputs.")
    ] = False,
    training_grader: Annotated[
        bool, typer.Option("--training-grader", help="The outputs' system was trained on it.")
    ] = False,
) -> None:
    """Say how a judge is tied to the outputs, for the bias checks. It replaces what was said."""
    from workbench.workflows.bias import describe_judge

    provenance = Provenance(model, wrote_outputs, training_grader)
    describe_judge(open_study(context, study), judge, provenance)
    say("Saved. The report's bias checks will use it.")


def _name_commands(best_ways: set[str]) -> None:
    """On the page, each way is a button."""
    from workbench.analysis.thresholds.remedies import Way

    if Way.COMBINE in best_ways:
        say('To combine judges, `workbench run` a judge file with kind = "fitted" and its inputs.')
    if Way.CONFIRM in best_ways:
        say("`workbench confirm` draws the items to confirm with.")


def _threshold(typed: str) -> float | None:
    if typed.strip().lower() == "none":
        return None
    try:
        return float(typed)
    except ValueError:
        raise WorkbenchError(
            f'A threshold is a number such as 0.9, or "none", not {typed!r}.'
        ) from None
