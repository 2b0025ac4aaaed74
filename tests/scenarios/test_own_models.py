"""A user's own models are published and kept current, and never hold back the core reports."""

from contextlib import closing

import pytest

from footfall.storage.publish import publish
from footfall.workspace import Workspace
from helpers import view

ORDERS = "select country, sum(events) as events from {{ ref('fct_sessions') }} group by country"


def test_a_model_with_no_config_is_published_kept_current_and_harmless_when_it_breaks(shop):
    shop.ingest("events", [view("2024-01-01", country="DE")])
    shop.add_model("orders", ORDERS)
    shop.add_model(
        "pages", "{{ config(materialized='view') }} select page, 1::hugeint << 70 as big from {{ ref('stg_events') }}"
    )
    shop.add_model("named", "select name from {{ ref('countries') }} join {{ ref('orders') }} using (country)")
    (shop.root / "dbt_project/seeds").mkdir(exist_ok=True)
    (shop.root / "dbt_project/seeds/countries.csv").write_text("country,name\nDE,Germany\nFR,France\n")
    shop.dbt("run")
    assert shop.rows("from orders") == [("DE", 1)]
    assert shop.rows("from pages") == [("/", 2**70)]

    shop.land("events", [view("2024-06-01", country="FR")])
    shop("run")
    assert shop.rows("from named order by all") == [("France",), ("Germany",)]
    assert shop.value("select count(*) from pages") == 2

    for day, broken in enumerate(["select nonsense", "select * from {{ ref('no_such_model') }}"], start=2):
        shop.add_model("pages", broken)
        shop.land("events", [view(f"2024-06-0{day}", country="FR")])
        assert "pages" in shop("run", code=3).err
        assert shop.rows("from orders order by all") == [("DE", 1), ("FR", day)]
        assert shop.value("select count(*) from pages") == 2

    shop.add_model("pages", "select nonsense")
    shop.ingest("events", [view("2024-06-09", country="FR")])
    shop.dbt("run", code=1)
    assert shop.value("select count(*) from fct_sessions") == 5

    (shop.root / "dbt_project/models/pages.sql").unlink()
    shop("run")
    assert ("pages",) not in shop.rows("show tables")


def test_a_model_that_fails_its_test_is_not_published_and_incremental_ones_are_refused(shop):
    shop.ingest("events", [view("2024-01-01")])
    shop.add_model("orders", ORDERS)
    shop.add_model("growing", "{{ config(materialized='incremental') }} select 1 as n")
    tests = "models:\n  - name: orders\n    columns:\n      - name: country\n        data_tests: [not_null]\n"
    (shop.root / "dbt_project/models/orders.yml").write_text(tests)
    error = shop("run", code=3).err
    assert "not_null_orders_country" in error
    assert "no incremental models" in error
    assert ("orders",) not in shop.rows("show tables")
    assert shop.value("select count(*) from fct_sessions") == 1


def override_the_audited_models(shop):
    """dbt parses every file again when a model is disabled, and after an edit only that model's."""
    for name in ("fct_sessions", "traffic_daily", "paths_daily", "customer_product_monthly", "customer_insights"):
        shop.override(name, lambda text: text)
    shop("run")


@pytest.mark.parametrize(
    ("model", "old", "new", "complaint"),
    [
        ("traffic/fct_sessions", "    events,", "    events + 1 as events,", "sessions_hold_every_event"),
        (
            "traffic/traffic_daily",
            "where {{ in_scope(",
            "where visitor_id <> 'v' and {{ in_scope(",
            "traffic_adds_up_to_sessions",
        ),
        ("paths/paths_daily", "count(*) as visits", "count(*) + 1 as visits", "paths_add_up_to_sessions"),
        (
            "customers/customer_product_monthly",
            "count(*) as line_count",
            "count(*) + 1 as line_count",
            "monthly_sales_add_up_to_lines",
        ),
        (
            "customers/customer_insights",
            "from customers\n",
            "from (from customers limit 1) as customers\n",
            "customer_insights_add_up",
        ),
        (
            "traffic/fct_sessions",
            "    events,",
            "    events::varchar as events,",
            "events is VARCHAR, and the contract says BIGINT",
        ),
    ],
)
def test_a_core_model_that_goes_wrong_is_stopped_by_its_audit(shop, model, old, new, complaint):
    folder, _, name = model.partition("/")
    file = shop.start_from(override_the_audited_models).project / f"models/{name}.sql"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    if folder == "customers":
        shop.ingest("order_items", "ordered_at,customer_id,revenue\n2024-01-01,a,1\n2024-01-01,b,2\n")
    else:
        shop.ingest("events", [view("2024-01-01")])
    result = shop("run", code=None)
    assert result.code in (1, 3)
    assert complaint in result.err
    assert (name,) not in shop.rows("show tables") or not shop.rows(f"from {name}")


def test_a_site_without_sales_can_replace_the_sessions(shop):
    shop.ingest("events", [view("2024-01-01 10:00"), view("2024-01-01 10:01", type="goal", order_id="1")])
    shop.override("fct_sessions", lambda text: text.replace("    channel,", "    upper(channel) as channel,"))
    shop("run")
    assert shop.rows("select channel, visits from marketing_daily where model = 'last_touch'") == [("DIRECT", 1)]
    assert shop.rows("from fct_orders") == []

    shop.ingest("order_items", "order_id,ordered_at,customer_id,product_id,revenue\n1,2024-01-01 10:01,c,p,5\n")
    shop("run")
    assert shop.rows("select revenue, channel from fct_orders join fct_sessions using (session_id)") == [(5, "DIRECT")]

    # A view whose parent has gone gives the reason, and holds back no other.
    shop.ledger("delete from models where name = 'int_order_parts'")
    with closing(Workspace(shop.root)) as workspace:
        publish(workspace)
    assert shop.value("select count(*) from fct_sessions") == 1
    assert "fct_orders cannot be read" in shop("sql", "from fct_orders", code=1).err
