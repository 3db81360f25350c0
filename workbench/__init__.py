"""Judge Workbench: decide when an LLM judge can be trusted."""
