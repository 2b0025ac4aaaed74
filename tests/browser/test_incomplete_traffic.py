"""Traffic where a day is unfinished, or amounts have no rate."""

from datetime import UTC, datetime, timedelta

import pytest

from helpers import view

pytestmark = pytest.mark.xdist_group("pages")


def test_no_part_of_a_day_or_of_a_sum_is_set_against_a_whole_one(shop, serve):
    today = datetime.now(UTC).date()

    def visits(days_ago, count):
        return [view(f"{today - timedelta(days_ago)} {n:02}:00", f"{days_ago}-{n}") for n in range(count)]

    shop.configure('currency = "EUR"\n[traffic.dimensions.section]\nkey = "left(entry_page, 0)"')
    whole = [each for days_ago in range(2, 17) for each in visits(days_ago, 22 if days_ago < 9 else 20)]
    whole[0] |= {"monetary_value": 5, "currency": "CHF"}
    # The last export ended yesterday morning.
    shop.ingest("events", whole + visits(1, 3))
    shop("run", code=3)
    reader = serve(shop)
    reader.open("traffic", days="7")
    assert (reader.cards()["Visits"], reader.cards("about")["Visits"]) == ("154", "+10.0%140 before")
    assert (reader.cards()["Monetary value"], reader.cards("about")["Monetary value"]) == ("\N{EN DASH}", "Incomplete")
    assert "leaves out 1 amount with no exchange rate" in reader.text(".notice")
    assert reader.table("breakdown", "Monetary value (incomplete)") == [("\N{EN DASH}",)]

    shop.ingest("events", visits(1, 22)[3:] + visits(0, 1))
    shop("run", code=3)
    reader.open("traffic", days="7")
    assert reader.cards("about")["Visits"] == "+8.5%142 before"
    reader.open("traffic", **{"from": today - timedelta(6)})
    assert (reader.cards()["Visits"], reader.cards("about")["Visits"]) == ("133", "+8.2%122 before")
    assert "is unfinished" in reader.text(".note")
    assert [line["y"] for line in reader.chart("series")][::2] == [[22] * 6, [1]]
    reader.open("traffic", days="today")
    assert (reader.cards()["Visits"], reader.cards("about")["Visits"]) == ("1", "")
    reader.open("traffic", days="7", compare="year")
    assert reader.cards("about")["Visits"] == ""
    assert "Nothing to compare with: the data begins on" in reader.text(".heading")
    assert set(reader.chart("series")[1]["y"]) == {None}
    reader.open("traffic", **{"from": today - timedelta(10), "to": today - timedelta(1)})
    assert "the earlier period is incomplete" in reader.text(".note")
    assert reader.text(".card .good") == ""

    reader.open("traffic", days="7", dimension="section")
    reader.click("(empty)", within="[data-table=breakdown]")
    assert (reader.text(".chip")[:-1], reader.cards()["Visits"]) == ("Section is (empty)", "154")
