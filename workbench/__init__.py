"""Judge Workbench: decide when an LLM judge can be trusted.

The names in `__all__` are the public API. Every submodule is private, and may change.
"""

from workbench.api import CheckResult, Decision, Policy, check, load_policy, report
from workbench.domain.errors import WorkbenchError

__all__ = ["CheckResult", "Decision", "Policy", "WorkbenchError", "check", "load_policy", "report"]
