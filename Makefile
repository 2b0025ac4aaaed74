PYTHON ?= python3
# For a new .venv, if it is there and Footfall supports it. The system's build is optimised, and pyenv's usually is not.
VENV_PYTHON ?= /usr/bin/python3
BIN := $(CURDIR)/.venv/bin
UV := .tools/bin/uv

OLD_DUCKDB := $(addprefix .tools/duckdb/,1.1.3 1.2.2 1.3.2 1.4.4 1.5.0)

# One more than two cores can serve, since some tests wait for a server or a lease.
WORKERS ?= 3
# Planning DuckDB's many small queries takes a sixth less time with jemalloc, which Debian's Redis brings along.
FAST = LD_PRELOAD="$$(find /usr/lib -maxdepth 2 -name libjemalloc.so.2 -print -quit)"

.PHONY: install demo check test lint lint-python lint-sql dbt-unit-test dbt-test wheel servers unit-test pytest bench

install: .venv/.installed

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet --disable-pip-version-check "uv>=0.9"

.venv/.installed: pyproject.toml uv.lock | $(UV)
	test -d .venv || ! command -v $(VENV_PYTHON) >/dev/null || $(UV) venv --quiet --python $(VENV_PYTHON)
	$(UV) sync --frozen --all-extras --compile-bytecode
	touch $@

# The published file has to read in these too. Each lies apart from the environment.
.tools/duckdb/%: | .venv/.installed
	$(UV) pip install --quiet --python $(BIN)/python --only-binary :all: --target $@.draft duckdb==$*
	mv $@.draft $@

demo: install
	.venv/bin/footfall demo

# The longest jobs come first, and the others fill the gaps that they leave.
check: install
	$(MAKE) --jobs 3 --output-sync unit-test lint dbt-unit-test

test: install $(OLD_DUCKDB)
	$(MAKE) --jobs 2 pytest lint dbt-test wheel

lint: lint-sql lint-python

lint-python: install
	$(BIN)/ruff check orchestration tests benchmarks
	$(BIN)/ruff format --check orchestration tests benchmarks
	$(BIN)/mypy
	$(BIN)/lint-imports

# A workspace that does not exist is read as an empty one, and is not created.
lint-sql dbt-unit-test: export FOOTFALL_WORKSPACE = $(CURDIR)/dbt_project/target/no-workspace
lint-sql: install
	cd dbt_project && $(FAST) $(BIN)/sqlfluff lint models tests

dbt-unit-test: install
	cd dbt_project && $(FAST) $(BIN)/dbt test --quiet --resource-type unit_test --target-path target/unit-tests

# All tests while the samples are built, in a workspace of their own, and the data tests again on what was stored.
dbt-test: export FOOTFALL_WORKSPACE = $(CURDIR)/dbt_project/target/samples
dbt-test: install
	rm -rf "$$FOOTFALL_WORKSPACE"
	for entity in events order_items contacts; do $(BIN)/footfall ingest $$entity data/samples/$$entity.csv || exit 1; done
	cd dbt_project && $(FAST) $(BIN)/dbt build --quiet --target-path target/samples-build
	cd dbt_project && $(FAST) $(BIN)/dbt test --quiet --exclude-resource-type unit_test --target-path target/samples-build

# The wheel, unpacked away from the checkout, has to work and to write nothing beside itself.
wheel: install
	$(UV) build --quiet --wheel --clear --out-dir dist
	$(BIN)/python tests/check_wheel.py dist/*.whl

servers: install
	tests/install_servers.sh

unit-test: install
	$(FAST) $(BIN)/pytest tests/unit -m "not postgres"

# Where Python may not write bytecode by itself, every process that a test starts would compile Footfall again.
pytest: install $(OLD_DUCKDB)
	tests/install_servers.sh
	$(BIN)/python -m compileall -q orchestration
	$(FAST) $(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup

bench: install
	$(UV) sync --frozen --all-extras --group bench
	PYTHONPATH=tests $(BIN)/python benchmarks/bench.py $(ARGS)
