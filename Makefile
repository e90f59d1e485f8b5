# Each target sets up all that it needs, given Python 3.11 or later.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
export PYTHONPATH := $(CURDIR)/tests

.PHONY: run test test-all test-outside check format bench pictures chromium

run: .venv/installed
	$(BIN)/regression-geometry $(ARGS)

test: check chromium
	$(BIN)/pytest -q -n 2 --dist loadgroup

test-all: test test-outside

test-outside: .venv/installed-dev chromium
	$(BIN)/python -m support.programs
	$(BIN)/pytest -q -m outside

check: .venv/installed-dev .venv/installed-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd assets/js && ../../.venv/js/node_modules/.bin/biome ci --error-on-warnings .
	.venv/js/node_modules/.bin/tsc -p assets/js

format: .venv/installed-dev .venv/installed-js
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	cd assets/js && ../../.venv/js/node_modules/.bin/biome check --write .

bench: chromium
	$(BIN)/python -m benchmarks $(ONLY)

pictures: chromium
	$(BIN)/python -m support.contact_sheet build/pictures $(ONLY)
	$(BIN)/python -m support.animation build/pictures/drag.gif

chromium: .venv/installed-dev
	$(BIN)/python -m support.chromium

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

# mypy cannot follow the package's folder mapping, so it gets a folder of links.
.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e '.[dev]'
	mkdir -p .venv/typing/regression_geometry
	for part in app assets geometry lessons; do ln -sfn ../../../$$part .venv/typing/regression_geometry/$$part; done
	touch $@

# Node.js itself comes from a Python package.
.venv/installed-js: .venv/installed-dev
	$(BIN)/npm install --silent --no-audit --no-fund --prefix .venv/js @biomejs/biome@~2.2.0 typescript@~5.9.0
	touch $@
