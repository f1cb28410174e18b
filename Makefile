PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install test test-fast lint bench

run: install
	@exec $(BIN)/python manage.py up $(if $(PORT),--port $(PORT))

# As pip does for a wheel. Where Python may not write bytecode, each process would otherwise compile everything again.
COMPILE := @$(BIN)/python -m compileall -q accounts benchmark runs scenarios

install: .venv/installed
	$(COMPILE)

test: .venv/installed-dev
	$(COMPILE)
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

test-fast: .venv/installed-dev
	$(COMPILE)
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow" $(ARGS)

bench: .venv/installed-dev
	$(COMPILE)
	@$(BIN)/python -W "ignore:Every file is empty" -m tests.speed $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Rehearsal needs Python 3.11 or newer. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing Rehearsal into .venv. The first time takes a minute or two."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing Rehearsal and its development tools into .venv."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[datasets,documents,dev]'
	@touch .venv/installed $@
