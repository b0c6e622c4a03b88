PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test lint

demo: .venv/installed
	@$(BIN)/python examples/demo.py

install: .venv/installed

test: .venv/installed
	$(BIN)/pytest -q -n 4 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("crawlproj needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
