# `make demo` and `make test` need only Python 3.11 or newer.
PYTHON ?= python3
MOTION ?= cartwheel
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/zmptrack track $(MOTION) --video demo.mp4

test: .venv/installed-dev
	$(BIN)/python -m pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	touch .venv/COLCON_IGNORE

.venv/installed: setup.py | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --quiet --editable .
	@touch $@

.venv/installed-dev: setup.py | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --quiet --editable '.[dev]'
	@touch $@ .venv/installed
