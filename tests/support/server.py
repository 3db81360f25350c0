"""The real app, in its own process."""

import os
import socket
import subprocess
import sys
import time

import httpx

from workbench.domain.study import Role
from workbench.workflows.invites import invite

PROGRAM = (sys.executable, "-m", "workbench")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, database, folder, command=("serve",), env=None, program=PROGRAM):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"
        self._env = {**os.environ, **(env or {})}
        self._command = [*program, "--db", str(database), *command]
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=self._env,
                cwd=self.log.parent,
            )
        self.lead_link = self.process.stdout.readline().strip()
        assert self.lead_link.startswith("http"), self.log.read_text()
        # The health route runs no page, so the test still makes the very first visit.
        for _ in range(300):
            try:
                httpx.get(f"{self.url}/_stcore/health", trust_env=False).raise_for_status()
                return
            except httpx.HTTPError:
                time.sleep(0.1)
        raise AssertionError(self.log.read_text())

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def invite(self, access, name, role=Role.ANNOTATOR):
        return invite(access, name, role, self.url)
