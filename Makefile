PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.txt --editable
# As pip does for what it copies, so that the first start is as quick as the next.
COMPILE := $(BIN)/python -m compileall -q pca_core pca_ui
# One BLAS thread for each of the two processes, or they get in each other's way.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

.PHONY: run test test-browser lint bench pins

run: .venv/app
	$(BIN)/pca-workbench $(FLAGS)

test: .venv/dev
	$(PYTEST) --ignore tests/browser $(FLAGS)

test-browser: .venv/dev
	$(PYTEST) tests/browser $(FLAGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/bench
	$(BIN)/python -m benchmarks $(FLAGS)

pins: .venv/dev
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --upgrade --quiet \
		--no-annotate --custom-compile-command "make pins" --output-file requirements.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml requirements.txt | $(BIN)/python
	$(INSTALL) .
	$(COMPILE)
	touch $@

.venv/dev .venv/bench: pyproject.toml requirements.txt | $(BIN)/python
	$(INSTALL) ".[$(@F)]"
	$(COMPILE)
	touch $@
