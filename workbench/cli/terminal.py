"""Progress, and other people's words, on a terminal."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from workbench.cli.common import say

_SECONDS_BETWEEN_LOG_LINES = 10
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A user's, a server's or a model's words must not drive the terminal."""
    return _CONTROL.sub(" ", text)


@contextmanager
def working(doing: str) -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal, and nothing in a log. It takes a word on how far the work is."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console

    with Console(stderr=True).status(doing) as status:
        yield status.update


@contextmanager
def judging_progress() -> Iterator[Callable[[int, int], None]]:
    """Takes the verdicts so far and in all. It is a bar on a terminal, and lines in a log."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    logged_at = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal logged_at
        bar.update(task, completed=done, total=total)
        if bar.disable and time.monotonic() - logged_at >= _SECONDS_BETWEEN_LOG_LINES:
            say(f"{done:,} of {total:,} verdicts")
            logged_at = time.monotonic()

    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Judging", total=None)
        yield show
