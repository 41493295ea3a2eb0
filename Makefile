PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint docs bench image-test extension

demo: $(VENV)/.installed
	@$(BIN)/python examples/demo.py build/lineage.html

test: $(VENV)/.installed-test
	$(BIN)/pytest -q -rs -n auto

lint: $(VENV)/.installed-lint node_modules/.installed editors/vscode/node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run --silent lint

docs: $(VENV)/.installed
	$(BIN)/lakelint rules --format markdown --output docs/rules.md

# pip compiles what it installs, the peers included, but not an editable package.
bench: $(VENV)/.installed
	$(BIN)/python -m compileall -q lakelint
	$(BIN)/python -m benchmarks $(ARGS)

image-test: $(VENV)/.installed-test
	$(BIN)/pytest -q tests/action/check_image.py

extension: editors/vscode/node_modules/.installed
	cd editors/vscode && npm run --silent package

# The checkers of the JavaScript, and what the extension is built with.
node_modules/.installed editors/vscode/node_modules/.installed: %node_modules/.installed: %package.json
	cd ./$* && npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[$*]"
	@touch $@
