"""Whatever dbt lets a user change is published, and stays current."""

import shutil

from footfall.dbt.current import current_graph
from footfall.workspace import Workspace
from helpers import view

SALES = "order_id,ordered_at,customer_id,revenue\n"
VERSIONS = """
models:
  - name: answer
    latest_version: {latest}
    versions: [{{v: 1}}, {{v: 2}}]
seeds:
  - name: codes
    config:
      column_types: {{code: {code_type}}}
"""


def write(shop, name, text):
    path = shop.root / "dbt_project" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)


def test_big_seeds_versions_config_and_hidden_macros_are_followed(shop):
    def write_project(price, latest, code_type, factor):
        rows = "".join(f"{n},{'x' * 1000},1\n" for n in range(1, 1100))
        write(shop, "seeds/prices.csv", f"id,note,price\n0,x,{price}\n{rows}")
        write(shop, "models/answer.yml", VERSIONS.format(latest=latest, code_type=code_type))
        write(shop, "macros/factor.sql", f"{{% macro factor() %}}{factor}{{% endmacro %}}")

    def published():
        return shop.rows(
            "select (select price from prices where id = 0), (from latest), (from codes), (from scaled),"
            " (from answer_v1), (from answer_v2), (from listed)"
        )[0]

    shop.ingest("events", [view("2024-01-01")])
    shop.add_model("answer_v1", "select 1 as n")
    shop.add_model("answer_v2", "select 2 as n")
    shop.add_model("latest", "from {{ ref('answer') }}")
    shop.add_model("scaled", "select {% if execute %}{{ factor() }}{% endif %} as n")
    shop.add_model("listed", "from {{ ref('words') }}")
    write(shop, "seeds/codes.csv", "code\n007\n")
    write(shop, "seeds/words.csv", "word\nfirst\n")
    write(shop, "seeds/words.yml", "seeds:\n  - name: words\n    config: {tags: [footfall_list]}\n")
    state = {"price": 5, "latest": 1, "code_type": "integer", "factor": 10}
    write_project(**state)
    shop("run")
    assert published() == (5, 1, 7, 10, 1, 2, "first")
    assert ("words",) not in shop.rows("show tables")
    for position, (name, value, wanted) in enumerate(
        [("price", 6, 6), ("latest", 2, 2), ("code_type", "varchar", "007"), ("factor", 20, 20)]
    ):
        state[name] = value
        write_project(**state)
        shop("run")
        assert published()[position] == wanted

    copy = shop.beside("copy")
    shutil.copytree(shop.root, copy.root, symlinks=True, dirs_exist_ok=True)
    write(copy, "seeds/words.csv", "word\nsecond\n")
    write(copy, "seeds/codes.csv", "code\n008\n")
    write(shop, "seeds/prices.csv", "id,note,price\n0,x,99\n")
    copy("run")
    assert copy.rows("select (from listed), (from codes), price from prices where id = 0") == [("second", "008", 6)]

    write(copy, "seeds/codes.csv", "code\n009\n")
    copy.add_model("listed", "from {{ ref('codes') }}")
    copy.dbt("run", "--select", "listed")
    assert copy.rows("select (from listed), (from codes)") == [("009", "009")]


def test_models_by_day_that_read_more_than_events_stay_current(shop):
    by_day = "{{ config(materialized='by_day') }} "
    lines = "select ordered_at::date as session_date, revenue from {{ source('collection', 'order_items') }}"
    shop.add_model("from_source", by_day + lines)
    shop.add_model(
        "from_model", by_day + "select order_date as session_date, revenue from {{ ref('fct_order_items') }}"
    )
    shop.add_model("second_hand", by_day + "from {{ ref('from_source') }}")
    shop.add_model("monthly", "{{ config(materialized='by_month') }} select revenue from {{ ref('from_model') }}")
    shop.add_model("starts", by_day + "select started_at as session_date from {{ ref('fct_sessions') }}")
    shop.add_model("seen", "{{ config(materialized='pinned_view') }} select page from {{ ref('stg_events') }}")
    shop.add_model("clash", "{{ config(alias='FCT_Sessions') }} select 1 as n")
    shop.ingest("events", [view("2024-01-01 10:00")])
    shop.ingest("order_items", SALES + "1,2024-01-01 10:00,a,5\n")
    assert "would both be the table" in shop("run", code=3).err
    shop.ingest("order_items", SALES + "2,2024-01-01 11:00,a,7\n3,2024-02-01 11:00,a,100\n")
    shop("run", code=3)
    for model in ("from_source", "from_model", "second_hand", "monthly"):
        assert shop.value(f"select sum(revenue) from {model}") == 112
    assert shop.rows("select (select count(*) from starts), (from seen), page_views from fct_sessions") == [(1, "/", 1)]


def test_a_core_day_model_that_is_made_to_read_sales_follows_them(shop):
    shop.add_model("sold", "{{ config(materialized='working_view') }} from {{ source('collection', 'order_items') }}")
    shop.override(
        "paths_daily", lambda text: f"select *, (select sum(revenue) from {{{{ ref('sold') }}}}) as sold from ({text})"
    )
    write(shop, "models/paths_daily.yml", "models:\n  - name: paths_daily\n")
    shop.ingest("events", [view("2024-01-01 10:00")])
    shop("run")
    shop.ingest("order_items", SALES + "1,2024-03-01 10:00,a,5\n")
    shop("run")
    assert shop.rows("select distinct sold from paths_daily") == [(5,)]


def test_the_built_in_project_has_no_own_models_and_no_input_that_rebuilds_a_whole_stage(shop):
    workspace = Workspace(shop.root)
    graph = current_graph(workspace)
    assert graph.stored_by("custom") == []
    days = graph.with_helpers(graph.stored_by("day"))
    undeclared = {name for node in days for name in node.sources if name not in node.meta.get("changed_days", ())}
    assert undeclared == {"events", "first_events"}
