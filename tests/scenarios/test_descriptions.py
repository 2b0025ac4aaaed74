"""The dbt project's YAML describes the columns that a user's `ref()` and `source()` really give."""

from collections import defaultdict

import duckdb
import pytest
import yaml

from helpers import ROOT, Shop, view

PROJECT = ROOT / "dbt_project"


def names_of(pattern):
    return sorted(path.stem for path in PROJECT.glob(pattern))


@pytest.fixture(scope="module")
def declared():
    """The entries of all YAML files, under their top-level keys."""
    entries = defaultdict(list)
    for folder in ("models", "seeds", "tests"):
        for path in (PROJECT / folder).rglob("*.yml"):
            for key, listed in yaml.safe_load(path.read_text()).items():
                entries[key] += listed
    return entries


@pytest.fixture(scope="module")
def tables(declared):
    """The entry of each model, seed and source, under the call that reads it. It is empty where there is none."""
    entries = {entry["name"]: entry for entry in declared["models"] + declared["seeds"]}
    return {
        f"ref('{name}')": entries.get(name, {})
        for name in [*names_of("models/**/*.sql"), *names_of("models/**/*.py"), *names_of("seeds/*.csv")]
    } | {
        f"source('{source['name']}', '{table['name']}')": table
        for source in declared["sources"]
        for table in source["tables"]
    }


@pytest.fixture(scope="module")
def real_columns(tables, tmp_path_factory):
    """As a model of the user's own finds them, in a workspace that was sent no columns beyond Footfall's."""
    with Shop(tmp_path_factory.mktemp("descriptions") / "shop") as shop:
        shop.ingest("events", [view("2024-01-01T10:00:00Z")])
        shop.ingest("order_items", [{"ordered_at": "2024-01-01", "customer_id": "c", "revenue": 1}])
        selects = [f"select $${call}$$ as call, * from (describe from {{{{ {call} }}}})" for call in tables]
        shop.add_model("real_columns", "\nunion all\n".join(selects))
        shop("run")
        return set(shop.rows("select call, column_name, column_type from real_columns"))


def test_the_yaml_lists_the_real_columns_with_their_types(tables, real_columns):
    listed = {
        (call, column["name"], str(duckdb.sqltype(column["data_type"])))
        for call, table in tables.items()
        for column in table.get("columns", [])
    }
    assert not real_columns ^ listed, f"Not in the YAML: {real_columns - listed}. Only there: {listed - real_columns}."


def test_every_table_and_column_has_a_description(tables):
    lacking = [
        (call, entry.get("name"))
        for call, table in tables.items()
        for entry in (table, *table.get("columns", []))
        if not entry.get("description")
    ]
    assert not lacking


def test_every_singular_test_has_a_description(declared):
    described = sorted(test["name"] for test in declared["data_tests"] if test.get("description"))
    assert described == names_of("tests/**/*.sql")


def test_every_mart_has_an_enforced_contract(declared):
    enforced = {
        model["name"] for model in declared["models"] if model.get("config", {}).get("contract", {}).get("enforced")
    }
    assert not {*names_of("models/marts/**/*.sql"), *names_of("models/marts/**/*.py")} - enforced
