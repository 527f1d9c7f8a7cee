PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-browser lint bench

# make run ARGS="path/to/holds --port 8600"
run: .venv/installed
	$(BIN)/hold-reason dashboard $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

test-browser: .venv/installed-dev
	$(BIN)/pytest -m browser $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-dev
	$(BIN)/python -m evals.bench $(ARGS)

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e '.[dev]'
	touch $@
