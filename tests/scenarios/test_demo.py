import json

import pytest

from helpers import view


@pytest.mark.xdist_group("demo")
def test_the_demo_company_has_something_for_every_report_and_can_be_run_again(demo):
    shop = demo
    assert "Traffic by channel" in demo.printed
    assert shop.value("select max(session_date) = current_date - 1 from fct_sessions")
    assert shop.value("select as_of_date = current_date - 1 from insights_window")
    assert {name for (name,) in shop.rows("select health_class from customer_insights")} >= {
        "Excellent",
        "Normal",
        "Low",
        "Problematic",
    }
    assert shop.rows(
        "select count(distinct channel), count(distinct campaign), count(distinct contact_id is null) from fct_sessions"
    ) == [(6, 6, 2)]
    assert shop.value(
        "select bool_or(revenue < 0) and bool_or(discounts['promotion_discount'] > 0) from fct_order_items"
    )
    assert shop.value("select count(distinct map) from paths_daily") == 3
    assert len(list((shop.root / "exports").glob("*/_SUCCESS"))) == 1
    assert " 0 loaded" in shop("demo").out

    query = "select 9007199254740993 as n, 1.10::decimal(18, 4) as money, ['a'] as path, null as nothing"
    assert shop("sql", query, "--format", "csv").out == 'n,money,path,nothing\n9007199254740993,1.1000,"[""a""]",\n'
    assert json.loads(shop("sql", query, "--format", "json").out) == [
        {"n": 9007199254740993, "money": 1.1, "path": ["a"], "nothing": None}
    ]
    assert "no_such_table" in shop("sql", "from no_such_table", code=1).err


@pytest.mark.xdist_group("demo")
def test_the_demo_company_has_a_losing_campaign_and_a_checkout_that_leaks_on_phones(demo):
    assert "Campaigns with ad spend" in demo.printed
    after_spend = "select campaign, sum(margin) - sum(spend) from marketing_daily where model = 'linear' group by all"
    earned = dict(demo.rows(after_spend))
    assert earned["competitor-names"] < 0 < earned["brand-search"]
    recent = "from fct_orders where order_date > current_date - 100"
    assert 0.1 < demo.value(f"select sum(revenue) filter (session_id is not null) / sum(revenue) {recent}") < 0.4
    steps = json.loads(demo("funnel", "checkout", "--by", "device", "--format", "json").out)
    ordered = {row["device"]: row["share_of_previous"] for row in steps if row["step"] == 4}
    assert ordered["mobile"] < 0.4 < 0.55 < ordered["desktop"]


@pytest.mark.xdist_group("demo")
def test_one_of_the_demos_experiments_has_an_effect_and_the_other_none(demo):
    results = "select experience_id, metric, verdict from experiment_results where variant in ('short', 'large')"
    assert {("quote-form", "Quote requested", "better"), ("product-photos", "orders", "undecided")} <= set(
        demo.rows(results)
    )


def test_the_demo_never_mixes_with_real_data(shop):
    shop.ingest("events", [view("2024-01-01")])
    assert "holds data of yours" in shop("demo", code=1).err
