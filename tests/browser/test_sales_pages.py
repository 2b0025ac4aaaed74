"""The sales pages on the demo company, against SQL that uses none of the pages' queries or metric definitions."""

from decimal import Decimal

import pytest

from page_figures import change, euros

pytestmark = pytest.mark.xdist_group("demo")

COUNTED = "fct_order_items, insights_window where is_counted and customer_id is not null"
LINES = f"{COUNTED} and order_date >= start_date and order_date < end_date"


@pytest.fixture
def reader(demo_reader):
    return demo_reader


@pytest.fixture
def sql(reader):
    return reader.shop.rows


def amount(text):
    return pytest.approx(float(text.replace("€", "").replace(",", "")), abs=0.51)


def revenue_in_chart(reader):
    bars = [trace for trace in reader.chart("monthly") if trace["type"] == "bar" and trace["name"] != "Projection"]
    return pytest.approx(sum(y for trace in bars for y in trace["y"]))


def test_the_customers_add_up_to_their_lines_under_any_filter(reader, sql):
    def check(condition):
        chosen = f"customer_id in (select customer_id from customer_insights where {condition})"
        [(customers, revenue, margin)] = sql(
            f"select count(distinct customer_id), sum(revenue), sum(margin) from {LINES} and {chosen}"
        )
        assert reader.cards().items() >= {
            ("Customers", f"{customers:,}"),
            ("Revenue", euros(revenue)),
            ("Margin", euros(margin)),
            ("Margin %", f"{margin / revenue:.1%}"),
        }
        assert revenue_in_chart(reader) == float(revenue)
        assert reader.table("periods", "Period", "Revenue")[-1] == ("Last 12 months", euros(revenue))
        for column, heading in (("health_class", "Health class"), ("revenue_class", "Revenue class")):
            counts = sql(f"select {column}, count(*)::varchar from customer_insights where {condition} group by all")
            assert sorted(reader.table(column, heading, "Customers")) == sorted(counts)
        largest = sql(
            "select customer_name, sum(opportunity)::double as total from customer_opportunities "
            f"join dim_customers using (customer_id) where {chosen} group by customer_id, customer_name "
            "order by total desc, customer_id limit 10"
        )
        shown = reader.table("opportunities", "Customer", "Total opportunity")
        assert [(name, amount(total)) for name, total in shown] == largest
        assert len(reader.download("customers")) == customers
        return largest[0][0]

    reader.open("customers")
    check("true")
    at_risk = sql("select customer_id from customer_value where revenue_at_risk > 0 order by revenue_at_risk desc, 1")
    assert reader.table("at_risk", "Customer id") == at_risk[:10]
    assert [(row["customer_id"],) for row in reader.download("at_risk")] == at_risk
    [(predicted, actual)] = sql("select predicted, actual from forecast_accuracy where is_chosen")
    [used] = [row[1:] for row in reader.table("backtest", "Method", "Forecast", "Actual") if "(used)" in row[0]]
    assert used == (euros(predicted), euros(actual))
    reader.choose("group", "Florist")
    reader.click("Normal", within="[data-table=health_class]")
    name = check("customer_group = 'Florist' and health_class = 'Normal'")
    reader.click(name, within="[data-table=opportunities]")
    assert (reader.address["page"], reader.text("h1")) == ("customer", name)


@pytest.mark.parametrize(
    ("period", "start", "months"),
    [("QTD", "date_trunc('quarter', as_of_date)", 3), ("L6M", "end_date - interval 6 month", 6)],
)
def test_a_period_and_its_bridge_agree_with_the_lines(reader, sql, period, start, months):
    is_now = f"order_date >= {start} and order_date < end_date"
    was_before = f"order_date >= {start} - interval {months} month and order_date < end_date - interval {months} month"
    [(before, new, lost, now)] = sql(
        "select sum(before), sum(now) filter (before is null), -sum(before) filter (now is null), sum(now) from ("
        f"select sum(revenue) filter ({is_now}) as now, sum(revenue) filter ({was_before}) as before "
        f"from {COUNTED} and customer_id in (select customer_id from dim_customers where customer_group = 'Florist') "
        "group by customer_id, product_id)"
    )
    reader.open("customers", period=period, group="Florist")
    assert reader.cards()["Revenue"] == euros(now)
    assert reader.cards("about")["Revenue"] == f"{change(now, before)}{euros(before)} before"
    assert revenue_in_chart(reader) == float(now)
    *steps, end = reader.chart("bridge")[0]["x"]
    assert [steps[0], *steps[4:], sum(steps), end] == pytest.approx(list(map(float, (before, new, lost, now, now))))


def test_a_customers_summary_waterfall_and_bridge_agree_with_their_lines(reader, sql):
    [(customer,)] = sql("select customer_id from customer_insights order by revenue desc limit 1 offset 3")
    reader.open("customer")
    reader.type("find", customer.lower())
    own = f"customer_id = '{customer}'"

    def check_waterfall(days):
        [(listed, contract, revenue, margin)] = sql(
            "select sum(list_revenue), sum(discounts['contract_discount']), sum(revenue), sum(margin) "
            f"from {LINES} and {own} and {days}"
        )
        assert {row["Step"]: Decimal(row["Amount"]) for row in reader.download("waterfall")}.items() >= {
            ("List price", listed),
            ("Contract discount", -contract),
            ("Invoice price", revenue),
            ("Margin", margin),
        }
        assert reader.cards()["Revenue"] == euros(revenue)
        return revenue

    revenue = check_waterfall("true")
    assert (reader.text(".notice"), reader.text(".st-key-panel_timeline h2")) == ("", "Visits and orders")
    [(year_before,)] = sql(
        f"select sum(revenue) from {COUNTED} and {own} "
        "and order_date >= start_date - interval 12 month and order_date < start_date"
    )
    assert reader.cards("about")["Revenue"] == f"{change(revenue, year_before)}{euros(year_before)} a year before"
    [published] = sql(
        "select revenue_year_before, price_effect, volume_effect, mix_effect, new_revenue, lost_revenue, revenue "
        f"from customer_revenue_bridge where {own}"
    )
    assert reader.chart("bridge")[0]["x"] == pytest.approx(list(map(float, published)))
    projected = sql(f"select revenue::double from customer_projection where {own} order by pricing_month")
    assert [(y,) for trace in reader.chart("monthly") if trace["name"] == "Projection" for y in trace["y"]] == projected
    [(status, expected)] = sql(f"select status, expected_revenue_12m from customer_value where {own}")
    assert (reader.cards()["Status"], reader.cards()["Expected in 12 months"]) == (status, euros(expected))

    specialties = f"select product_id from {LINES} group by all having sum(margin) > 0.3 * sum(revenue)"
    [(specialty,)] = sql(f"select sum(revenue) from {LINES} and {own} and product_id in ({specialties})")
    assert dict(reader.table("types", "Product type", "Revenue")) == {
        "Specialty": euros(specialty),
        "Commodity": euros(revenue - specialty),
    }
    reader.click("Specialty")
    assert (reader.address["page"], reader.cards()["Revenue"]) == ("portfolio", euros(specialty))
    reader.click("Customer detail")
    reader.click("Last 6 months", within="[data-table=periods]")
    check_waterfall("order_date >= end_date - interval 6 month")


def test_a_portfolios_filters_reach_every_figure(reader, sql):
    [(customer,)] = sql(
        "select arg_max(customer_id, least(pricing_opportunity, upsell_opportunity, cross_sell_opportunity)) "
        "from customer_insights"
    )

    def check(condition):
        chosen = (
            f"customer_id = '{customer}' and product_id in (select product_id from product_insights where {condition})"
        )
        [(products, revenue)] = sql(
            f"select count(distinct product_id), sum(revenue)::double from {LINES} and {chosen}"
        )
        cards = reader.cards()
        assert (cards["Products"], amount(cards["Revenue"])) == (str(products), revenue)
        assert revenue_in_chart(reader) == revenue
        for table in ("products", "health_class"):
            assert sum(float(row["Revenue"]) for row in reader.download(table)) == pytest.approx(revenue)
        found = sql(
            f"select product_id, kind, opportunity::double from customer_opportunities where {chosen} "
            "order by opportunity desc, product_id, kind"
        )
        for kind, label in (("pricing", "Pricing"), ("upsell", "Up-sell"), ("cross_sell", "Cross-sell")):
            assert amount(cards[f"{label} opportunity"]) == sum(row[2] for row in found if row[1] == kind)
        assert reader.table("advice", "Product id") == [row[:1] for row in found[:8]]

    reader.open("portfolio", customer=customer)
    check("true")
    reader.choose("type", "Specialty")
    reader.choose("class", "C")
    check("product_type = 'Specialty' and revenue_class = 'C'")
    reader.open("portfolio", customer=customer, health="Not bought")
    assert (reader.cards()["Revenue"], set(reader.table("advice", "Kind"))) == ("€0", {("Cross-sell",)})
