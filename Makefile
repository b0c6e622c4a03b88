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
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("crawlproj needs Python 3.11 to 3.14, and $(PYTHON) is %d.%d. Name another, as in: make PYTHON=python3.13" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
