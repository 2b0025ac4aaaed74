"""`init --dbt` on the full copy of the dbt project that earlier versions made."""

import shutil
from pathlib import Path
from unittest import mock

import pytest
import yaml

from footfall.own_project.converting import convert, needs_converting
from helpers import view

FIGURES = {
    "from visits_by_country order by 1": [("France", 1, 2, "UTC"), ("Germany", 2, 6, "UTC")],
    "select session_date::varchar, events from daily_events order by 1": [("2024-01-01", 3), ("2024-01-02", 1)],
    "select customer_id, revenue from customer_insights order by 1": [("a", 12), ("b", 20)],
    "select sum(visits) from traffic_daily where dimension = 'total'": [(3,)],
}
SMALL_PROJECT = {".sqlfluff", "dbt_project.yml", "profiles.yml"} | {
    f"seeds/{name}.csv" for name in ("mediums", "order_statuses", "origins", "url_parameters")
}
OWN_FILES = {"macros/doubled.sql", "models/daily_events.sql", "models/visits_by_country.sql", "seeds/countries.csv"}


def unpack(shop, version):
    shop.unpack(f"copied-project-{version}")
    (shop.root / "state").mkdir(exist_ok=True)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(shop, name, old, new):
    text = (path := shop.project / name).read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def figures(shop):
    return {query: shop.rows(query) for query in FIGURES}


def test_a_workspace_of_0_2_0_with_own_models_gives_the_same_figures(shop):
    unpack(shop, "0.2.0")
    # Until a command opens it, its views name the files where it was made.
    shop("sql", "select 1")
    assert figures(shop) == FIGURES
    before = contents(shop.project)
    assert "footfall init --dbt" in shop("run", code=1).err

    said = shop("init", "--dbt").out
    assert all(name in said for name in OWN_FILES)
    assert contents(shop.project).keys() == SMALL_PROJECT | OWN_FILES
    assert contents(shop.root / "dbt_project.old") == before
    shop("run")
    assert figures(shop) == FIGURES
    shop("rebuild")
    shop("switch")
    assert figures(shop) == FIGURES
    assert f"Kept {shop.project}." in shop("init", "--dbt").out


def test_forget_erases_before_the_conversion_and_says_why_reports_are_empty(shop):
    unpack(shop, "0.2.0")
    shop.ingest("contacts", "contact_id,email,updated_at\nz,z@example.com,never\n", code=3)
    assert shop("forget", "z", code=3).out.startswith("Erased them from 1 rejected row.")
    said = shop("forget", "a", code=3).err
    assert "footfall init --dbt" in said
    assert not shop.rows("from fct_order_items where customer_id = 'a'")
    assert not shop.rows("from customer_insights where customer_id = 'a'")


def test_edited_models_macros_and_yaml_stay_in_force(shop):
    unpack(shop, "0.2.0")
    edit(
        shop,
        "models/marts/customers/customer_monthly.sql",
        "pricing_month >= bounds",
        "true or pricing_month >= bounds",
    )
    cutoff = "{{ is_before_cutoff('occurred_at') }}\n"
    edit(shop, "models/staging/stg_events.sql", cutoff, f"{cutoff}        and visitor_id <> 'b'\n")
    # These two edits are in lines that have changed since, so the old files stay whole.
    edit(shop, "models/marts/customers/customer_product_monthly.sql", "}}", "}} -- Mine")
    edit(shop, "models/marts/traffic/traffic_daily.sql", "where not is_bot", "where not is_bot -- Mine")
    edit(shop, "tests/paths_add_up_to_sessions.sql", "select", "select distinct")
    edit(shop, "macros/storage/scope.sql", "audit.get('staged') or relation", "relation")
    edit(shop, "macros/text.sql", "(value | string |", "(value | string | replace('UTC', 'GMT') |")
    edit(shop, "models/marts/traffic/bot_sessions.yml", "description: The device or browser.", "description: Mine.")
    edit(shop, "macros/traffic/channel.sql", "google|bing", "kagi|google|bing")
    edit(shop, "macros/traffic/user_agent.sql", "('Firefox',", "('Fox',")
    edit(shop, "macros/traffic/user_agent.sql", "is_bot(agent) -%}", "is_bot(agent) -%} {{ agent }} like '%Acme' or")
    edit(shop, "macros/customers/status.sql", "'declined'", "'declined', 'lost'")
    edit(shop, "profiles.yml", "threads: 2", "threads: 1")
    edit(shop, "dbt_project.yml", "models:", "vars: {factor: 3}\nmodels:")
    (shop.project / "tests/customer_tables_agree.sql").unlink()
    shop.add_model(
        "scaled", "select {{ var('factor') }} as n, {{ default_channel(\"'kagi'\", 'null', 'null') }} as channel"
    )

    shop.add_model("systems", "select {{ os_of(\"'an iPad'\") }} as os, {{ status_class(\"'lost'\") }} as status")

    result = shop("init", "--dbt", code=3)
    assert result.err.splitlines() == [
        "Your edited macro status_class in macros/customers/status.sql is kept, but Footfall no longer uses it. "
        "Add your values to seeds/order_statuses.csv.",
        "Took out your edited macro audited in macros/storage/scope.sql, since Footfall now stores tables in another way.",
        "Your edited macro default_channel in macros/traffic/channel.sql is kept, but Footfall no longer uses it. "
        "Add your values to seeds/origins.csv or seeds/mediums.csv.",
    ]
    assert "Disabled the test customer_tables_agree" in result.out
    assert (shop.project / "macros/text.sql").read_text().count("{% macro") == 1
    assert "threads: 1" in (shop.project / "profiles.yml").read_text()
    assert yaml.safe_load((shop.project / "models/marts/traffic/bot_sessions.yml").read_text())["models"] == [
        {"name": "bot_sessions", "columns": [{"name": "visitor_id", "data_type": "varchar", "description": "Mine."}]}
    ]
    assert "Updated the calls in models/marts/customers/customer_product_monthly.sql" in result.out
    shop("run")
    shop("rebuild")
    shop("switch")
    assert shop.rows("select visitor_id from fct_sessions order by 1") == [("a",), ("c",)]
    assert shop.value("select sum(visits) from traffic_daily where dimension = 'total'") == 2
    assert shop.value("select sum(revenue) from customer_product_monthly") == 32
    assert shop.rows("select distinct is_whole_month from customer_monthly") == [(True,)]
    assert shop.rows("select distinct zone, n, channel from visits_by_country, scaled") == [("GMT", 3, "organic")]
    assert shop.rows("from systems") == [("iOS", "cancelled")]
    agents = {"d": "Mozilla/5.0 Firefox/120.0", "e": "Mozilla/5.0 Firefox/120.0 Acme"}
    shop.ingest("events", [view("2024-01-05", visitor, user_agent=agent) for visitor, agent in agents.items()])
    shop("run")
    assert shop.rows("select visitor_id, browser from fct_sessions where session_date = '2024-01-05'") == [("d", "Fox")]


def test_what_own_files_use_and_the_package_has_lost_stays_and_a_name_that_it_has_gained_is_told(shop):
    unpack(shop, "0.2.0")
    shop.add_model("int_refunds", "select {{ default_channel('a', 'b', 'c') }} as channel")
    edit(shop, "models/staging/stg_events.sql", "clean_url('events.page')", "'events.page'")
    (shop.project / "analyses").mkdir()
    (shop.project / "analyses/fct_sessions.sql").write_text("select 'a draft, and no model'")
    conversion = convert(shop.project)
    assert "Kept analyses/fct_sessions.sql." in conversion.done
    assert any("stg_events.sql in place of Footfall's. That has changed since" in line for line in conversion.done)
    assert conversion.doubts == [
        "Footfall now has a table named int_refunds too. Rename models/int_refunds.sql, and each ref() to it."
    ]
    assert "macros/traffic/channel.sql" in contents(shop.project)
    config = yaml.safe_load((shop.project / "dbt_project.yml").read_text())
    assert config["models"]["footfall"] == {"staging": {"stg_events": {"+enabled": False}}}


def test_added_rows_and_folder_config_are_kept_and_a_list_that_lost_rows_stays_whole(shop):
    unpack(shop, "with-seeds")
    edit(shop, "seeds/origins.csv", "m.google.*,organic\n", "m.google.*,organic\nbank.example,none\n")
    edit(shop, "seeds/mediums.csv", "cpm,paid\n", "")
    mediums = (shop.project / "seeds/mediums.csv").read_text()
    (shop.project / "models/finance").mkdir()
    shop.add_model("finance/costs", "select 1 as n")
    edit(
        shop,
        "dbt_project.yml",
        "+materialized: table",
        "+materialized: table\n    finance: {+schema: money}\n    marts: {+tags: [core]}",
    )
    assert convert(shop.project).doubts == []
    assert contents(shop.project).keys() == SMALL_PROJECT | {"models/finance/costs.sql"}
    assert (shop.project / "seeds/origins.csv").read_text() == "origin,channel\nbank.example,none\n"
    assert (shop.project / "seeds/mediums.csv").read_text() == mediums
    config = yaml.safe_load((shop.project / "dbt_project.yml").read_text())
    assert config["models"] == {
        "my_project": {"+materialized": "table", "finance": {"+schema": "money"}},
        "footfall": {"marts": {"+tags": ["core"]}},
    }
    assert config["seeds"] == {"footfall": {"mediums": {"+enabled": False}}}


@pytest.mark.parametrize(
    ("owner", "step", "calls"),
    [(shutil, "copy2", 20), (Path, "unlink", 20), (Path, "replace", 1), (Path, "replace", 3), (Path, "rename", 2)],
)
def test_an_interrupted_conversion_is_finished_by_the_next(shop, owner, step, calls):
    whole = shop.beside("whole")
    for each in (shop, whole):
        unpack(each, "0.2.0")
        edit(each, "macros/text.sql", "null::varchar", "null::text")
    before, plain = contents(shop.project), getattr(owner, step)
    made = iter(range(1, calls))

    def interrupted(*arguments, **options):
        if next(made, None) is None:
            raise KeyboardInterrupt
        return plain(*arguments, **options)

    with mock.patch.object(owner, step, interrupted), pytest.raises(KeyboardInterrupt):
        convert(shop.project)
    assert needs_converting(shop.project)
    assert convert(shop.project).done == convert(whole.project).done
    assert contents(shop.project) == contents(whole.project)
    assert contents(shop.root / "dbt_project.old") == before
    assert sorted(path.name for path in shop.root.glob("dbt_project*")) == ["dbt_project", "dbt_project.old"]
