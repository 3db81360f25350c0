"""The real app, in its own process."""

import socket
from contextlib import contextmanager

from tests.support.processes import spawn
from tests.support.waiting import wait_until
from workbench.domain.study import Role
from workbench.workflows.invites import invite


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, database, folder, command=("serve",), env=None, launch=spawn):
        self.database = database
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"
        self._log_read = 0
        self._printed = self.log.with_suffix(".out")
        self._env, self._launch = env or {}, launch
        self._command = ["--db", str(database), *command]
        self.start()

    def start(self, env=None):
        """`env` adds variables for this start alone."""
        self._printed.write_text("")
        arguments = [*self._command, "--port", str(self.port)]
        env = self._env | (env or {})
        self.process = self._launch(arguments, self.log.parent, env, self._printed, self.log)
        self.lead_link = wait_until(self._announced).strip()
        assert self.lead_link.startswith("http"), self.log.read_text()
        wait_until(self._listens)

    def _announced(self):
        assert self.is_running, self.log.read_text()
        printed = self._printed.read_text()
        return printed.endswith("\n") and printed

    def _listens(self):
        # This runs no page, so the test still makes the very first visit.
        assert self.is_running, self.log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @property
    def is_running(self):
        return self.process.poll() is None

    def check_log(self):
        """Fail on a traceback logged since the last check."""
        logged = self.log.read_bytes()[self._log_read :]
        self._log_read += len(logged)
        assert b"Traceback" not in logged, logged.decode(errors="replace")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def invite(self, access, name, role=Role.ANNOTATOR):
        return invite(access, name, role, self.url)


@contextmanager
def serving(database, **options):
    """A server beside its SQLite file. A traceback in its log fails the last test to use it."""
    server = Server(database, database.parent, **options)
    yield server
    server.kill()
    server.check_log()
