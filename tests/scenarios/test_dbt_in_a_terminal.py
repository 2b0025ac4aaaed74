"""dbt with no flags, beside a reader that holds the reports open throughout."""

import subprocess
import sys

import pytest

from helpers import REPORTS, ROOT, SALES_REPORTS, view

VISITS = "select sum(visits) from traffic_daily where dimension = 'total'"
READER = """
import sys, duckdb
db = duckdb.connect(sys.argv[1], read_only=True)
while True:
    print(db.execute("select count(*) from fct_sessions").fetchall()[0][0], flush=True)
    if not sys.stdin.readline():
        break
"""


def load_samples(shop):
    for entity in ("events", "order_items", "contacts"):
        shop("ingest", entity, ROOT / "data/samples" / f"{entity}.csv")


def build_samples(shop):
    shop.start_from(load_samples)("run")


@pytest.fixture
def loaded(shop):
    return shop.start_from(load_samples)


@pytest.fixture
def built(shop):
    return shop.start_from(build_samples)


def test_run_and_build_publish_what_footfall_run_would_while_a_reader_holds_the_file(loaded):
    loaded.configure("[processing]\ngrace_seconds = 0")
    loaded.dbt("run")
    assert loaded.status()["backlog"] == 0
    command = [sys.executable, "-c", READER, loaded.root / "reporting.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd="/") as reader:
        assert reader.stdout.readline() == "4\n"
        loaded.ingest("events", [view("2026-03-02 12:00")])
        loaded.dbt("build", "--exclude-resource-type", "unit_test")
        assert loaded.value(VISITS) == 5
        by_dbt = loaded.tables(REPORTS + SALES_REPORTS)
        loaded("run")
        assert reader.communicate("again\n")[0] == "4\n"

    clean = loaded.beside("clean")
    load_samples(clean)
    clean.ingest("events", [view("2026-03-02 12:00")])
    clean("run")
    assert clean.tables(REPORTS + SALES_REPORTS) == by_dbt


def test_one_model_can_be_run_alone_and_the_rest_stays_queued(loaded):
    loaded.dbt("run", "--select", "traffic_daily", "customer_insights")
    assert loaded.value(VISITS) == 4
    assert loaded.value("select sum(revenue) from customer_insights") == pytest.approx(1211.5)
    assert loaded.status()["backlog_by_kind"]["day"] == 2
    loaded("run")
    loaded.dbt("run", "--select", "paths_daily")
    assert "day" not in loaded.status()["backlog_by_kind"]
    loaded.ingest("order_items", "ordered_at,customer_id,revenue\n2026-02-01,C9,1\n")
    loaded.dbt("build", "--select", "fct_order_items", "--exclude-resource-type", "unit_test")
    loaded("run")
    assert loaded.value("select count(*) from customer_insights") == 3


def test_commands_that_build_nothing_real_leave_the_reports_alone(built):
    built.ingest("events", [view("2026-03-02 12:00")])
    built.ingest("order_items", "ordered_at,customer_id,revenue\n2026-02-01,C9,1\n")
    published, backlog = (built.root / "reporting.duckdb").resolve(), built.status()["backlog"]
    built.dbt("test", "--exclude-resource-type", "unit_test")
    assert "/products/spade" in built.dbt("show", "--select", "paths_daily", "--output", "json")
    assert '"n": 10' in built.dbt(
        "show", "--inline", "select count(*) as n from {{ ref('stg_events') }}", "--output", "json"
    )
    built.dbt("docs", "generate")
    built.dbt("compile")
    built.dbt("run", "--empty")
    built.dbt("run", "--sample", "3 days")
    assert (built.root / "reporting.duckdb").resolve() == published
    assert built.status()["backlog"] == backlog


def test_models_compile_and_pass_their_data_tests_before_anything_is_built(loaded):
    loaded.dbt("compile")
    assert "PASS bridges_span_the_two_years" in loaded.dbt("test", "--exclude-resource-type", "unit_test")
    assert not (loaded.root / "reporting.duckdb").exists()


def test_a_failed_core_model_stores_nothing_of_its_stage_and_neither_does_the_retry(loaded):
    loaded.override("traffic_daily", lambda text: text)
    loaded("run")
    loaded.ingest("events", [view("2026-03-02 12:00")])
    model = loaded.root / "dbt_project/models/traffic_daily.sql"
    original = model.read_text()
    model.write_text(f"select nonsense from ({original})")
    loaded.dbt("run", code=1)
    model.write_text(original)
    assert "A retry stores only" in loaded.dbt("retry")
    assert (loaded.value(VISITS), loaded.value("select count(*) from fct_sessions")) == (4, 4)
    loaded("run")
    assert (loaded.value(VISITS), loaded.value("select count(*) from fct_sessions")) == (5, 5)
