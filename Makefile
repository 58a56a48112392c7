PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test test-scale lint bench messages

run: .venv/.run
	$(BIN)/inarow serve --demo $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

test-scale: .venv/.dev
	$(BIN)/python -m tests.on_postgres -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd client && ../$(BIN)/mypy
	data=$$(mktemp -d) && trap 'rm -r "$$data"' EXIT && export INAROW_DATA="$$data" \
	  && $(BIN)/mypy \
	  && $(BIN)/lint-imports \
	  && $(BIN)/inarow makemigrations --check --dry-run \
	  && $(BIN)/inarow spectacular --validate --fail-on-warn --file /dev/null

messages: .venv/.dev
	$(BIN)/python -m tests.languages.catalogues

bench: .venv/.bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "inarow needs Python 3.11 or later: set PYTHON=")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing inarow into .venv ..."
	$(INSTALL) -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[scale,dev]'
	@touch $@ .venv/.run

.venv/.bench: .venv/.dev
	$(INSTALL) -e '.[scale,dev,bench]'
	@touch $@
