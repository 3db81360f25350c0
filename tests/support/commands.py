"""Running the `workbench` command, and collecting what it prints."""

import io
import logging
import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, chdir
from functools import cache
from unittest.mock import patch

import typer.main
from sqlalchemy import Engine, event

from workbench.cli import main

PROGRAM = (sys.executable, "-m", "workbench")
OWN_ALLOCATOR = {"LD_PRELOAD": "", "PYTHONMALLOC": ""}
"""Variables that give a process its usual allocator, in place of the one that CI loads."""
# Typer builds every command anew for each call.
_built_once = cache(typer.main.get_command)


def run_as_process(arguments, folder, env, typed):
    return subprocess.run(
        [*PROGRAM, *arguments],
        input=typed,
        capture_output=True,
        text=True,
        cwd=folder,
        env={**os.environ, **env},
    )


def run_in_process(arguments, folder, env, typed):
    """The same without seconds of imports. It undoes what the end of a process would."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace") for _ in range(2))
    streams = {"stdin": io.StringIO(typed), "stdout": out, "stderr": err}
    with ExitStack() as undo:
        undo.enter_context(chdir(folder))
        undo.enter_context(patch.dict(os.environ, env))
        undo.enter_context(
            patch.multiple(sys, argv=["workbench", *arguments], path=[*sys.path], **streams)
        )
        undo.enter_context(patch.object(typer.main, "get_command", _built_once))
        # pytest would keep logged errors and threads' tracebacks from standard error.
        undo.enter_context(patch.object(logging.root, "handlers", []))
        undo.enter_context(patch.object(threading, "excepthook", threading.__excepthook__))
        undo.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        undo.callback(_forget_modules_in, folder, set(sys.modules))
        _close_databases_on(undo)
        try:
            main()
            code = 0
        except SystemExit as stop:
            code = stop.code or 0
    return subprocess.CompletedProcess(arguments, code, _printed(out), _printed(err))


def _printed(stream):
    stream.seek(0)
    return stream.read()


def _forget_modules_in(folder, known):
    for name in sys.modules.keys() - known:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(str(folder)):
            del sys.modules[name]


def _close_databases_on(undo):
    engines = set()

    def note(connection):
        engines.add(connection.engine)

    event.listen(Engine, "engine_connect", note)
    undo.callback(event.remove, Engine, "engine_connect", note)
    undo.callback(lambda: [engine.dispose() for engine in engines])
