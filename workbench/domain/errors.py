"""Errors that users are meant to read."""


class WorkbenchError(Exception):
    """The work could not be done. The message is plain text that names the cause and the fix."""


class AccessDeniedError(WorkbenchError):
    """The caller's link does not allow this."""


class DatabaseUnavailableError(WorkbenchError):
    """Nothing was written, and the same call may work later."""
