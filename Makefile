PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
# Without bytecode, every worker and child process would compile the project afresh.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto

.PHONY: demo serve test test-system bench lint constraints

demo: $(VENV)/installed
	$(BIN)/refunddesk demo $(if $(PORT),--port $(PORT))

serve: $(VENV)/installed
	$(BIN)/refunddesk serve $(if $(PORT),--port $(PORT))

test: $(VENV)/installed-dev
	$(PYTEST) --ignore tests/system $(ARGS)

# These tests are few and long, so each worker is handed one at a time.
test-system: $(VENV)/installed-dev
	$(PYTEST) -o testpaths=tests/system --maxschedchunk 1 $(ARGS)

bench: $(VENV)/installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

lint: export DJANGO_SETTINGS_MODULE := tests.settings
lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

# Resolved afresh, so that nothing is pinned which the project no longer needs.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install --quiet --editable '.[dev]'
	head -n 1 constraints.txt > build/constraints.txt
	build/pins/bin/pip freeze --exclude-editable >> build/constraints.txt
	mv build/constraints.txt constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Refund Desk needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev]'
	@touch $@ $(VENV)/installed
