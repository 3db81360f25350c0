"""Two ways to give the `workbench` command a process of its own, with its output in files."""

import os
import subprocess
import sys
from multiprocessing import get_context

from tests.support.commands import PROGRAM
from workbench.cli import main

FORKS = get_context("forkserver")
FORKS.set_forkserver_preload(["tests.support.preloaded"])


def spawn(arguments, folder, env, stdout, stderr, program=PROGRAM):
    """From a new interpreter, as a user would start it."""
    with stdout.open("a") as out, stderr.open("a") as err:
        command = [*program, *arguments]
        return subprocess.Popen(command, stdout=out, stderr=err, cwd=folder, env=os.environ | env)


def fork(arguments, folder, env, stdout, stderr):
    """From a process that has done the seconds of imports, and nothing else.

    It cannot show that a command imports what it needs, or obeys a variable read at start-up.
    """
    given = list(map(str, arguments)), folder, os.environ | env, stdout, stderr
    process = _Fork(target=_run_command, args=given, daemon=True)
    process.start()
    return process


class _Fork(FORKS.Process):
    """With the names that `Popen` uses."""

    def poll(self):
        return self.exitcode

    def wait(self):
        self.join()
        return self.exitcode


def _run_command(arguments, folder, env, *outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(outputs, 1):
        with path.open("a") as file:
            os.dup2(file.fileno(), descriptor)
    sys.argv = ["workbench", *arguments]
    main()
