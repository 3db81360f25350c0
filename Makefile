PYTHON ?= python3
BIN := .venv/bin
INSTALLER := $(BIN)/python -m pip install
INSTALL := $(INSTALLER) --quiet --constraint constraints.txt --editable

.PHONY: demo test lint benchmarks everything

demo: .venv/has-app
	$(BIN)/workbench demo

# Three workers keep two cores busy while one waits on a browser or a server.
# A file's tests stay on one worker, which sets up what they share once. In their own order, the
# long browser tests come early and short ones fill the end.
# One thread each for NumPy and PyTorch, or the workers would fight over the cores.
test: .venv/has-test
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/has-test
	$(BIN)/python -m tests.benchmarks

# Adds the local models and the PostgreSQL driver, so that no test skips for want of them.
everything: $(BIN)/python
	$(INSTALL) ".[test,local,postgres]"
	touch .venv/has-app .venv/has-test

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-app: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/has-test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[test]"
	touch $@
