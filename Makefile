PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow test-browser lint bench

# make run ARGS="path/to/holds --port 8600"
run: .venv/installed
	$(BIN)/hold-reason dashboard $(ARGS)

# One process a core. For a single process: make test ARGS="-n 0"
test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

test-slow: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile -m slow $(ARGS)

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
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info[:2] <= (3, 14) else "The pinned packages need Python 3.11 to 3.14. Choose one, as in: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e '.[dev]'
	touch $@
