"""Fair peers, honest gaps and forecasts, from sales lines to the published tables."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from helpers import Shop

pytestmark = pytest.mark.xdist_group("customer_value")
HEADER = "ordered_at,customer_id,customer_group,product_id,quantity,revenue,cost\n"


def monthly(customer, costs, revenue=5000):
    """A sale on the 15th of each month of 2026 that has an entry. Each customer has a product of their own name."""
    return [f"2026-{month:02}-15,{customer},{customer},{customer},1,{revenue},{cost}" for month, cost in costs.items()]


def regulars():
    chance = random.Random(1)
    others = [(f"c{number}", chance.choice([550, 550, 100, 350])) for number in range(40)]
    for customer, days in [("steady", 550), ("stopped", 390), ("long gone", 150), *others]:
        day = chance.randrange(14)
        while day < days:
            yield f"{date(2025, 6, 30) + timedelta(day)},{customer},regulars,tea,10,100,"
            day += chance.randrange(7, 21)


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    """Eighteen months of history, as of the end of 2026. Each group of customers stands for one rule."""
    year = range(1, 13)
    lines = [
        *regulars(),
        *(f"2026-06-01,b{number},baskets,basket,10,59.50," for number in range(10)),
        "2026-06-01,typo,baskets,basket,60,38970,",
        "2026-06-01,bargainer,baskets,basket,10,50,",
        *(f"2026-06-01,b{number},baskets,Postage,1,{number / 10 + 0.1:.1f}," for number in range(10)),
        *(
            f"2026-06-01,s{number},sizes,p{product},{size},{size * (8 if size > 2 else 10)},"
            for number, size in enumerate([1000] * 8 + [2] * 6)
            for product in range(5)
            if (number, product) != (13, 4)
        ),
        *monthly("costs end", {month: 3000 if month <= 4 else "" for month in year if month != 9}),
        *monthly("costs thin out", dict.fromkeys(year, 3000)),
        *monthly("costs thin out", {month: 600 if month <= 6 else "" for month in year}, revenue=1000),
        *monthly("costs rise", {month: 1000 * month if month <= 4 else "" for month in year}),
        *monthly("no costs", dict.fromkeys(year, "")),
        *(f"2026-{month:02}-25,fading,fading,fading,1,{1300 - 100 * month}," for month in year),
        "2026-03-01,returner,returner,vase,5,50,",
        "2026-04-01,returner,returner,vase,2,-20,",
        "2026-05-01 09:00,returner,returner,vase,9000,90000,",
        "2026-05-01 09:10,returner,returner,vase,-9000,-90000,",
        "2026-12-01,returner,returner,vase,1,-10,",
    ]
    with Shop(tmp_path_factory.mktemp("customer_value") / "shop") as shop:
        shop.ingest("order_items", HEADER + "\n".join(lines))
        shop.printed = shop("insights", "--as-of", "2026-12-31").out
        yield shop


def opportunities(shop, group):
    return shop.rows(f"""
        select customer_id, product_id, kind, round(opportunity, 2)::double, benchmark, peers
        from customer_opportunities join customer_insights using (customer_id) where segment = '{group}' order by all""")


def test_neither_a_mistyped_price_nor_postage_is_a_benchmark(company):
    assert opportunities(company, "baskets") == [("bargainer", "basket", "pricing", 9.5, 5.95, 11)]
    assert 'exclude = ["Postage"]' in company.printed


def test_a_small_buyer_is_compared_with_small_buyers(company):
    # Five of the six small buyers spend 20 on the product.
    assert opportunities(company, "sizes") == [("s13", "p4", "cross_sell", 16.67, 20, 5)]


def test_missing_and_partial_costs_make_no_margin_trend_and_show_in_the_costed_share(company):
    query = """select customer_id, margin_trend, round(costed_share, 3), health_class
        from {} where customer_id like '%costs%' order by 1"""
    assert company.rows(query.format("customer_insights")) == [
        ("costs end", 0, round(4 / 11, 3), "Normal"),
        # Margins of 4,000, 3,000, 2,000 and 1,000 fall by 1,000 on a mean of 2,500.
        ("costs rise", -0.4, round(4 / 12, 3), "Problematic"),
        ("costs thin out", 0, round(66 / 72, 3), "Normal"),
        ("no costs", None, 0, "Normal"),
    ]
    assert company.rows(query.format("customer_product_insights")) == company.rows(query.format("customer_insights"))
    types = "select product_id, product_type from product_insights where product_id in ('costs end', 'no costs')"
    assert dict(company.rows(types)) == {"costs end": "Specialty", "no costs": None}
    rates = "select customer_id, round(expected_margin_12m / expected_revenue_12m, 3) from customer_value"
    assert dict(company.rows(f"{rates} where customer_id in ('costs end', 'no costs')")) == {
        "costs end": 0.4,
        "no costs": None,
    }


def test_under_two_years_of_history_only_the_periods_that_it_covers_are_compared(company):
    compared = "select period from customer_periods group by period having count(revenue_year_before) > 0 order by 1"
    assert company.rows(compared) == [("L3M",), ("L6M",), ("MTD",), ("QTD",)]
    bridge = "select revenue_year_before, new_revenue, revenue from customer_revenue_bridge"
    assert company.rows(f"{bridge} where customer_id = 'no costs'") == [(None, None, 60000)]


def test_a_regular_who_stopped_is_at_risk_with_a_years_revenue_at_stake(company):
    named = "customer_id in ('steady', 'stopped', 'long gone', 'fading', 'typo')"
    assert dict(company.rows(f"select customer_id, status from customer_value where {named}")) == {
        "steady": "Active",
        "stopped": "At risk",
        "long gone": "Lapsed",
        "fading": "Shrinking",
        "typo": "One-time",
    }
    at_risk = dict(company.rows("select customer_id, revenue_at_risk from customer_value"))
    assert at_risk["steady"] == 0
    assert at_risk["long gone"] == company.value(
        "select sum(revenue) from fct_order_items where customer_id = 'long gone'"
    )
    # The year brought 7,800, and another at December's 100 would bring 1,200.
    assert at_risk["fading"] == 6600


def test_returns_take_units_off_and_are_no_purchases(company):
    assert company.rows("""
        select quantity, purchase_days, last_purchase_date, last_order_at::date
        from customer_insights join customer_value using (customer_id) join dim_customers using (customer_id)
        where customer_id = 'returner'""") == [(2, 1, date(2026, 3, 1), date(2026, 5, 1))]


def test_the_projection_follows_the_method_with_the_least_error(company):
    assert company.rows("select is_chosen from forecast_accuracy order by rmse") == [(True,), (False,), (False,)]
    own = "where customer_id = 'no costs'"
    assert company.value(f"select expected_revenue_90d from customer_value {own}") == pytest.approx(
        15000, rel=Decimal("0.3")
    )
    assert company.rows(f"select pricing_month, revenue from customer_projection {own} order by 1") == company.rows(
        f"""select make_date(2027, month, 1), (expected_revenue_90d / 3)::decimal(18, 4)
        from customer_value, range(1, 4) as months (month) {own} order by 1"""
    )


def test_under_a_year_of_history_a_trend_starts_where_the_history_does(shop):
    days = [date(2026, 7, 20) + timedelta(number) for number in range(165)]
    lines = [f"{day},daily,tea,{'10' if day.day <= 30 else '0'}" for day in days]
    lines += [f"2026-{month:02}-05,falling,tea,{1400 - 100 * month}" for month in range(8, 13)]
    # A week off in September, and another one now.
    lines += [f"{day},resting,tea,1" for day in days[:-7] if not date(2026, 9, 1) <= day <= date(2026, 9, 7)]
    lines += [f"{day},stopped,tea,1" for day in days[:-7]]
    shop.ingest("order_items", "ordered_at,customer_id,product_id,revenue\n" + "\n".join(lines))
    shop("insights", "--as-of", "2026-12-31")
    trends = (
        "select customer_id, revenue_trend, revenue_trend_ytd, active_months, health_class from {} order by 1 limit 2"
    )
    # From August on, 600 down to 200 falls by 100 on a mean of 400.
    expected = [("daily", 0, 0, 6, "Normal"), ("falling", -0.25, -0.25, 5, "Problematic")]
    assert shop.rows(trends.format("customer_insights")) == expected
    assert shop.rows(trends.format("customer_product_insights")) == expected
    assert dict(shop.rows("select customer_id, status from customer_value")) == {
        "daily": "Active",
        "falling": "Shrinking",
        "resting": "Active",
        "stopped": "At risk",
    }


def test_a_forecast_needs_six_months_and_expects_nothing_where_nobody_came_back(shop):
    shop.ingest("order_items", "ordered_at,customer_id,revenue\n2026-01-09,a,10\n2026-03-01,b,20\n2026-06-30,c,30\n")
    shop("insights")
    assert shop.rows("select count(*), count(expected_revenue_90d) from customer_value") == [(3, 0)]
    assert shop.rows("from forecast_accuracy") == shop.rows("from customer_projection") == []

    shop("insights", "--as-of", "2026-07-01")
    assert shop.rows("select method, actual, predicted from forecast_accuracy where is_chosen") == [("model", 0, 0)]
    assert shop.rows("select count(expected_revenue_90d), sum(expected_revenue_90d) from customer_value") == [(3, 0)]
    assert shop.rows("select r, p, customers from customer_value_model") == [(None, None, 3)]
