PYTHON ?= python3
# For the peers in benchmarks/older.txt.
OLDER_PYTHON ?= python3.13
BIN := .venv/bin
WORK := benchmarks/.work

.PHONY: demo test lint docs bench bench-wide bench-scale bench-quality

demo: .venv/.run
	$(BIN)/admit demo

# The tests start admit hundreds of times, and fill the cores without BLAS's threads.
test: .venv/.test
	$(BIN)/python -m compileall -q admit_cli
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.test,lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.run
	$(BIN)/python docs/generate.py

bench: .venv/.run $(WORK)/peers/.ready $(WORK)/older/.ready
	$(WORK)/peers/bin/python -m benchmarks.compare $(SEED)

bench-wide bench-scale bench-quality: bench-%: .venv/.parquet $(WORK)/peers/.ready
	$(WORK)/peers/bin/python -m benchmarks.$* $(FOLDER)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	@touch $@

.venv/.parquet .venv/.test .venv/.test,lint: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[$*]'
	@touch $@

# The peers get an environment of their own, so that their dependencies do not load into admit.
$(WORK)/peers/.ready: benchmarks/requirements.txt
	$(PYTHON) -m venv $(WORK)/peers
	$(WORK)/peers/bin/pip install -q -r $<
	@touch $@

$(WORK)/older/.ready: benchmarks/older.txt
	$(OLDER_PYTHON) -m venv $(WORK)/older
	$(WORK)/older/bin/pip install -q -r $<
	@touch $@
