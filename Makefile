PYTHON ?= python3
COUNT ?= 2000
SEED ?= 0
RESULTS ?= build/results
PACK := build/pack
BIN := .venv/bin
# pip leaves an editable install without bytecode, and where Python may not write it, every start compiles it again.
BYTECODE := $(BIN)/python -m compileall -q dmlrun generated runtime

.PHONY: run test lint generate bench differential pack test-gpu bench-gpu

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
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BYTECODE)
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.beside_peers
	$(BIN)/python -m benchmarks.operations
	$(BIN)/python -m benchmarks.busy
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.library
	$(BIN)/python -m benchmarks.files
	$(BIN)/python -m benchmarks.python_api
	$(BIN)/python -m benchmarks.disk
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

# For a machine with no network: what a usual CUDA image for Python lacks. Take this folder there with the clone.
pack: .venv/.dev
	$(BIN)/pip install --quiet --upgrade --no-deps --no-compile --target $(PACK) graphviz snowballstemmer
	cp "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/systemds/SystemDS.jar" $(PACK)

# These install nothing, and use $(PYTHON) with what docs/gpu.md lists. Each part takes under ten minutes, and writes
# its output to $(RESULTS) as it goes.
PARTS := test-gpu-% bench-gpu-% test-cores bench-cores
$(PARTS): SHELL := bash -o pipefail
$(PARTS): export PYTHONPATH := $(CURDIR):$(CURDIR)/generated:$(CURDIR)/runtime:$(CURDIR)/$(PACK)
$(PARTS): export PYTHONUNBUFFERED := 1
ifneq ($(wildcard $(PACK)/SystemDS.jar),)
export SYSTEMDS_ROOT ?= $(CURDIR)/$(PACK)
endif
RECORDED = 2>&1 | tee $(RESULTS)/$@.txt
ON_DEVICE := DMLRUN_TEST_GPU=device OMP_NUM_THREADS=2
PYTEST := $(PYTHON) -m pytest -q -p no:benchmark -n auto --maxprocesses 12 $(OPTIONS)

SANITIZERS := memcheck racecheck synccheck initcheck
WITH_KERNELS := $(patsubst %,tests/runtime/gpu/test_%.py,passes kernels ordering recordings loops)
# CuPy's own kernels are not ours to mend, and its scan draws warnings.
SKIPPED_BY_racecheck := --kernel-name-exclude kns=cupy_
SKIPPED_BY_synccheck := $(SKIPPED_BY_racecheck)

test-gpu: test-gpu-kernels test-gpu-recorded $(addprefix test-gpu-,$(SANITIZERS))
bench-gpu: bench-gpu-kernels bench-gpu-peers bench-gpu-placement

test-gpu-kernels: | $(RESULTS)
	$(PYTHON) -m dmlrun -gpu -s 'print("The GPU is there.")'
	$(ON_DEVICE) $(PYTEST) tests/runtime/gpu --ignore tests/runtime/gpu/test_recorded.py $(RECORDED)

test-gpu-recorded: | $(RESULTS)
	$(ON_DEVICE) $(PYTEST) tests/runtime/gpu/test_recorded.py $(RECORDED)

$(addprefix test-gpu-,$(SANITIZERS)): test-gpu-%: | $(RESULTS)
	$(ON_DEVICE) DMLRUN_TEST_GPU=sanitizer compute-sanitizer --tool $* --error-exitcode 1 --report-api-errors no $(SKIPPED_BY_$*) \
		$(PYTEST) $(WITH_KERNELS) $(RECORDED)

bench-gpu-%: | $(RESULTS)
	$(PYTHON) -m benchmarks.gpu $* $(OPTIONS) $(RECORDED)

test-cores: COUNT = 100
test-cores: | $(RESULTS)
	($(PYTHON) -m pytest -q -p no:benchmark tests/runtime/core/parallel && for threads in 1 4 16; do for style in small loops fusion; do \
		printf '%s on %s threads: ' $$style $$threads; \
		$(PYTHON) -m tests.differential $$style --count $(COUNT) --seed $(SEED) --threads $$threads || exit; \
	done; done) $(RECORDED)

bench-cores: | $(RESULTS)
	$(PYTHON) -m benchmarks.cores $(OPTIONS) $(RECORDED)

$(RESULTS):
	mkdir -p $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	$(BYTECODE)
	touch $@

# scipy-stubs holds NumPy back, so it is not in the extra, which CI also installs with the newest NumPy.
.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]" scipy-stubs
	$(BYTECODE)
	touch $@ .venv/.run
