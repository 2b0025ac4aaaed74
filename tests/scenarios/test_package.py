"""A user's project imports Footfall's package. These also check each patch that `import_package` makes to dbt."""

import json
from contextlib import closing

import dagster as dg
import pytest

from footfall.dbt.current import current_graph
from footfall.dbt.project import bundled_project
from footfall.defs.assemble import build_definitions
from footfall.errors import FootfallError
from footfall.workspace import Workspace
from helpers import view

ENTITIES = """
[entities.tickets]
description = "Asked {{ 1 / 0 }} {% times"
columns = { ticket_id = "text", opened_at = "timestamp", minutes = "number" }

[entities.calls]
columns = { call_id = "text" }
"""
DESCRIPTIONS = """
sources:
  - name: collection
    tables:
      - {name: calls, description: From the switchboard.}
      - {name: events, description: From our own tracker.}
models:
  - name: fct_sessions
    columns:
      - name: visitor_id
        data_tests: [{accepted_values: {name: is_a_known_visitor, arguments: {values: [a, b]}}}]
  - name: bot_sessions
    description: With a column that the contract lacks.
"""
SUPPORT_DAILY = """
{{ config(materialized='by_day', meta={'day_column': 'opened_date', 'changed_days': {'tickets': 'opened_at'}}) }}

select {{ local_date('opened_at') }} as opened_date, sum(minutes) as minutes
from {{ source('collection', 'tickets') }}
group by opened_date
"""
FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:120.0) Gecko/20100101 Firefox/120.0"
VISITS = "select visitor_id, channel, browser, os from fct_sessions order by 1"


def write(shop, name, text):
    (path := shop.root / "dbt_project" / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def graph_of(shop):
    with closing(Workspace(shop.root)) as workspace:
        return current_graph(workspace)


def digests(shop):
    return {node.name: node.digest for node in graph_of(shop).nodes.values()}


def test_a_new_project_changes_no_model_and_an_overriding_macro_only_those_that_reach_it(shop):
    built_in = digests(shop)
    assert "Made a dbt project" in shop("init", "--dbt").out
    assert not list(shop.project.rglob("*.sql"))
    assert digests(shop) == built_in

    # dbt's partial parse would pass over the package's YAML, since its file has not changed.
    shop.configure(ENTITIES)
    shop.add_model("callers", "from {{ source('collection', 'calls') }}")
    assert "calls" in graph_of(shop).named("callers").sources
    (shop.project / "models/callers.sql").unlink()

    # Models reach this one only through other macros.
    write(shop, "macros/mine.sql", "{% macro default__plain_medium(medium) %}{{ medium }}{% endmacro %}")
    changed = {name for name, digest in digests(shop).items() if digest != built_in[name]}
    assert "int_session_origins" in changed
    assert "customer_insights" not in changed

    write(shop, "macros/mine.sql", "{% macro plain_medium(medium) %}{{ medium }")
    with pytest.raises(FootfallError, match="the last reports are kept"):
        graph_of(shop)


def test_own_macros_models_rows_entities_and_packages_work_in_every_entry_point_after_a_move(shop):
    shop.configure(ENTITIES)
    shop.override("bot_sessions", lambda text: text.replace("    is_bot\n", "    is_bot, 1 as mine\n"))
    shop.add_model(
        "support",
        """select
            (select sum(minutes) from {{ ref('support_daily') }}) as minutes,
            (select count(*) from {{ source('collection', 'calls') }}) as calls,
            (select count(*) from {{ source('collection', 'events') }}) as events,
            {{ text(setting('timezone')) }} as zone,
            {{ footfall.text(target.type) }} as adapter""",
    )
    shop.add_model("support_daily", SUPPORT_DAILY)
    shop.ingest("tickets", "ticket_id,opened_at,minutes\n1,2024-01-01 10:00,5\n2,2024-03-01 10:00,7\n")
    write(shop, "models/_mine.yml", DESCRIPTIONS)
    write(
        shop,
        "macros/mine.sql",
        "{% macro browser_of(known) %}upper({{ footfall.browser_of(known) }}){% endmacro %}"
        "{% macro default__os_of(known) %}'any'{% endmacro %}",
    )
    write(shop, "seeds/origins.csv", "origin,channel\nforum.example,social\nT.co,chat\n")
    write(shop, "seeds/mediums.csv", "medium,channel\nqr,print\n")
    with (shop.project / "dbt_project.yml").open("a") as config:
        config.write("seeds: {footfall: {mediums: {+enabled: false}}}\n")
    shop.add_model("known_mediums", "from {{ ref('mediums') }}")
    shop.ingest(
        "events",
        [
            view("2024-01-01", "a", referrer="https://forum.example/", user_agent=FIREFOX),
            view("2024-01-01", "b", referrer="https://t.co/x", user_agent=FIREFOX),
            view("2024-01-01", "crawler", user_agent="Googlebot/2.1"),
        ],
    )
    shop("run")
    assert shop.rows(VISITS) == [("a", "social", "FIREFOX", "any"), ("b", "chat", "FIREFOX", "any")]
    assert shop.rows("from support") == [(12, 0, 3, "UTC", "duckdb")]
    assert shop.rows("from known_mediums") == [("qr", "print")]
    assert shop.rows("select visitor_id, mine from bot_sessions") == [("crawler", 1)]
    assert graph_of(shop).named("bot_sessions").kind == graph_of(shop).named("fct_sessions").kind == "by_day"
    definitions = build_definitions(shop.root)
    assets = definitions.resolve_asset_graph()
    assert dg.AssetKey(["collection", "tickets"]) in assets.get(dg.AssetKey("support_daily")).parent_keys
    assert "is_a_known_visitor" in {key.name for key in assets.asset_check_keys}

    moved = shop.beside("moved")
    (moved.root / "footfall.toml").unlink()
    shop.root.replace(moved.root)
    write(moved, "packages.yml", "packages:\n  - local: ../tools\n")
    write(moved, "../tools/dbt_project.yml", "name: tools\n")
    write(moved, "../tools/macros/answer.sql", "{% macro answer() %}42{% endmacro %}")
    write(moved, "seeds/origins.csv", "origin,channel\nforum.example,community\n")
    moved.add_model("answer", "{{ config(materialized='view') }} select {{ tools.answer() }} as n")
    moved.dbt("deps")
    assert "WARNING" not in moved.dbt("build")
    assert moved.rows(VISITS) == [("a", "community", "FIREFOX", "any"), ("b", "social", "FIREFOX", "any")]
    assert moved.rows("select n, minutes from answer, support") == [(42, 12)]

    moved.dbt("docs", "generate", "--no-compile")
    manifest = json.loads((moved.inputs.with_name("target") / "manifest.json").read_text())
    tickets = manifest["sources"]["source.footfall.collection.tickets"]
    assert tickets["description"] == "Asked {{ 1 / 0 }} {% times"
    assert tickets["columns"]["minutes"]["data_type"] == "decimal(38,10)"
    sessions = manifest["nodes"]["model.footfall.fct_sessions"]
    assert sessions["contract"]["enforced"]
    assert sessions["columns"]["visitor_id"]["data_type"] == "varchar"


def test_a_model_with_a_core_models_name_is_left_out_until_that_one_is_disabled(shop):
    shop.add_model("paths_daily", (bundled_project() / "models/marts/paths/paths_daily.sql").read_text())
    graph = graph_of(shop)
    assert graph.named("paths_daily").id == "model.footfall.paths_daily"
    line = "footfall: {marts: {paths: {paths_daily: {+enabled: false}}}}"
    assert graph.broken_files["models/paths_daily.sql"].endswith(f"under `models:` in dbt_project.yml: {line}")

    with (shop.project / "dbt_project.yml").open("a") as config:
        config.write(f"  {line}\n")
    # The package's YAML describes it, and the project's config for all its models says `table`.
    mine = graph_of(shop).named("paths_daily")
    assert (mine.id, mine.kind) == ("model.my_project.paths_daily", "by_day")


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("seeds/origins.csv", "country,name\nDE,Germany\n", "its first line must be origin,channel"),
        ("seeds/origins.csv", "origin,channel\na.example,social,media\n", "a row with more: a.example,social,media"),
        ("dbt_project.yml", "name: mine\nprofile: footfall\nmodels: {+materialized: table}", "Move it under the name"),
    ],
)
def test_what_would_spoil_the_core_reports_is_refused(shop, name, text, complaint):
    shop("init", "--dbt")
    write(shop, name, text)
    with pytest.raises(FootfallError, match=complaint):
        graph_of(shop)
