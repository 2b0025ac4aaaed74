PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
UV := .tools/bin/uv

OLD_DUCKDB := $(addprefix .tools/duckdb/,1.1.3 1.2.2 1.3.2 1.4.4 1.5.0)

.PHONY: install demo test lint dbt-test wheel pytest bench

install: .venv/.installed

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet --disable-pip-version-check "uv>=0.9"

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --all-extras --compile-bytecode
	touch $@

# The published file has to read in these too. Each lies apart from the environment.
.tools/duckdb/%: | .venv/.installed
	$(UV) pip install --quiet --python $(BIN)/python --only-binary :all: --target $@.draft duckdb==$*
	mv $@.draft $@

demo: install
	.venv/bin/footfall demo

test: install
	$(MAKE) --jobs 2 --output-sync lint dbt-test wheel
	$(MAKE) pytest

# A workspace that does not exist is read as an empty one, and is not created.
lint: export FOOTFALL_WORKSPACE = $(CURDIR)/dbt_project/target/no-workspace
lint: install
	$(BIN)/ruff check orchestration tests benchmarks
	$(BIN)/ruff format --check orchestration tests benchmarks
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd dbt_project && $(BIN)/sqlfluff lint models tests

# The unit and data tests while the samples are built, in a workspace of their own, and again once they are stored.
dbt-test: export FOOTFALL_WORKSPACE = $(CURDIR)/dbt_project/target/samples
dbt-test: install
	rm -rf "$$FOOTFALL_WORKSPACE"
	for entity in events order_items contacts; do $(BIN)/footfall ingest $$entity data/samples/$$entity.csv || exit 1; done
	cd dbt_project && $(BIN)/dbt build --quiet --target-path target/samples-build
	cd dbt_project && $(BIN)/dbt test --quiet --target-path target/samples-build

# The wheel, unpacked away from the checkout, has to work and to write nothing beside itself.
wheel: install
	$(UV) build --quiet --wheel --clear --out-dir dist
	$(BIN)/python tests/check_wheel.py dist/*.whl

pytest: install $(OLD_DUCKDB)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

bench: install
	PYTHONPATH=tests $(BIN)/python benchmarks/bench.py $(ARGS)
