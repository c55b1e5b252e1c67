# Every target sets up what it needs under .venv. Pick another interpreter with PYTHON=python3.12.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := codemod grammar tests

.PHONY: demo test lint format docs bench test-provider setup

demo: .venv/.installed
	@$(BIN)/tf-migrate rewrite --diff examples/shop

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/black --check --quiet --diff $(SOURCES)
	$(BIN)/ruff check $(SOURCES)
	$(BIN)/mypy --strict codemod
	$(BIN)/lint-imports --no-logo

format: setup
	$(BIN)/ruff check --select I --fix $(SOURCES)
	$(BIN)/black $(SOURCES)

docs: setup
	$(BIN)/python -m tests.findings_page > docs/findings.md

# An editable install slows every start of Python, which would flatter the ratios.
bench: $(BIN)/python
	$(BIN)/python -m venv .venv/bench
	rm -rf build/lib
	.venv/bench/bin/python -m pip install --quiet . python-hcl2
	.venv/bench/bin/python -m tests.bench

test-provider: setup
	$(BIN)/python -m pytest tests/provider

setup: .venv/.installed-dev

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: run make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.installed
