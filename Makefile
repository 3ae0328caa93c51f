# `make demo` and `make test` need only Python 3.11 or newer.
PYTHON ?= python3
MOTION ?= cartwheel
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --quiet --editable
# Tests run side by side, so each gets one thread.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -ra

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/zmptrack track $(MOTION) --video demo.mp4

# The ROS tests run in real time, so they get the machine to themselves.
test: .venv/installed-dev $(if $(ROS_DISTRO),.venv/installed-ros-test)
	$(PYTEST) --ignore test/ros --numprocesses auto --maxprocesses 4 --dist loadfile
	$(PYTEST) test/ros

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	@touch .venv/COLCON_IGNORE

.venv/installed: setup.py | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute or two"
	$(INSTALL) .
	@touch $@

.venv/installed-%: setup.py | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@ .venv/installed
