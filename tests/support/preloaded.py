"""What a forked process finds imported already. See `processes.fork`."""

from importlib import import_module
from pkgutil import walk_packages

from sqlalchemy.orm import configure_mappers

import workbench.workflows
from workbench.cli import collect_rarely

collect_rarely()
# Views register components with a running server, so each process imports its own.
for module in walk_packages(workbench.workflows.__path__, "workbench.workflows."):
    import_module(module.name)
# pytest is here because multiprocessing imports the main script in each process.
for name in (
    "pytest",
    "tests.support.processes",
    "workbench.web.server",
    "alembic.command",
    "scipy.stats",
    "httpx",
    "openpyxl",
    "pandas.io.formats.style",
    "streamlit.emojis",
    "workbench.web.report_html",
):
    import_module(name)
configure_mappers()
