PYTHON ?= python3
COUNT ?= 2000
SEED ?= 0
BIN := .venv/bin
# pip leaves an editable install without bytecode, and where Python may not write it, every start compiles it again.
BYTECODE := $(BIN)/python -m compileall -q dmlrun generated runtime

.PHONY: run test lint generate bench differential test-gpu bench-gpu

run: .venv/.run
	$(BIN)/dmlrun -f examples/breast_cancer.dml

test: .venv/.dev
	$(BIN)/pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m codegen --check

generate: .venv/.dev
	$(BIN)/python -m codegen

bench: .venv/.dev
	$(BYTECODE)
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.files
	$(BIN)/python -m benchmarks.python_api
	$(BIN)/python -m benchmarks.spark
	$(BIN)/python -m benchmarks.spark_memory
	$(BIN)/python -m benchmarks.spark_shuffles
	$(BIN)/python -m benchmarks.sites

# Random programs: against SystemDS (it needs Java 17), against themselves unoptimised, and damaged.
differential: .venv/.dev
	for style in systemds small loops fusion; do \
		$(BIN)/python -m tests.differential $$style --count $(COUNT) --seed $(SEED) || exit; \
	done
	$(BIN)/python -m tests.limits.mutants $(COUNT)

# These need a GPU. They install nothing, and use $(PYTHON) with what docs/gpu.md lists.
test-gpu bench-gpu: export PYTHONPATH := $(CURDIR):$(CURDIR)/generated:$(CURDIR)/runtime

test-gpu:
	$(PYTHON) -m dmlrun -gpu -s 'print("The GPU is there.")'
	DMLRUN_TEST_GPU=device $(PYTHON) -m pytest -q -n auto --maxprocesses 6 tests/gpu

bench-gpu:
	$(PYTHON) -m benchmarks.gpu

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	$(BYTECODE)
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BYTECODE)
	touch $@ .venv/.run
