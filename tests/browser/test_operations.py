"""The Operations page, and `footfall status` beside it, on workspaces in every kind of trouble."""

from contextlib import closing

import pytest

from footfall.dbt.leasing import lease
from footfall.ledger.pool import Work
from footfall.rebuild.attach import start_rebuild
from footfall.rebuild.work import build_cursor
from footfall.workspace import Workspace
from helpers import view

pytestmark = pytest.mark.xdist_group("pages")

NO_TIMES = "visitor_id,page\nv,/\n"
WARNINGS, NEXT = ".notice.warning p", ".notice.next p"


def test_it_names_the_next_command_and_every_refused_file(shop, serve):
    reader = serve(shop)
    shop("init")
    reader.open("operations")
    assert "footfall ingest events FILE" in reader.text(NEXT)
    assert "footfall ingest events FILE" in shop("status").out

    shop.ingest("events", NO_TIMES, name="by hand.csv", code=1)
    shop.land("events", NO_TIMES + "w,/\n", "landed.csv")
    shop("run", code=3)
    shop.ingest("events", [view("2024-03-01 10:00"), view("2024-03-02 10:00")])
    reader.open("operations")
    assert reader.cards("about")["Rejected rows"] == "2 files refused"
    landed, by_hand = reader.text(WARNINGS).splitlines()
    assert landed.startswith("landing/events/landed.csv ")
    assert "occurred_at" in landed
    assert by_hand.startswith(f"{shop.inputs / 'by hand.csv'} ")
    assert "occurred_at" in by_hand
    assert reader.text(NEXT) == "Run footfall run to bring the reports up to date."
    assert reader.cards()["Backlog"] == str(len(backlog := reader.table("pool", "Key", "State")))
    assert backlog[:2] == [("2024-03-01", "Waiting"), ("2024-03-02", "Waiting")]
    printed = shop("status").out
    assert all(text in printed for text in ("2 refused", f"! {by_hand}", "Run `footfall run`"))

    shop.ingest("events", [view("2024-03-03 10:00")], name="by hand.csv")
    reader.open("operations")
    assert (reader.cards("about")["Rejected rows"], reader.text(WARNINGS)) == ("1 file refused", landed)


def test_rejected_rows_download_as_sorted_and_fit_a_phone(shop, serve):
    shop.ingest("events", [view("soon", page="/" + "x" * 1500), *(view(f"day {n}") for n in range(1001))], code=3)
    reader = serve(shop)
    with reader.on_a_phone():
        reader.open("operations")
        first = reader.page.locator("[data-table=rejects] tbody tr").first
        closed = first.bounding_box()
        assert closed["height"] < 150
        assert closed["x"] + closed["width"] <= 390
        first.locator("summary").last.click()
        assert first.bounding_box()["height"] > 400
    assert "The newest 1,000." in reader.text(".st-key-panel_rejects")
    reader.sort("rejects", "Line")
    assert [int(row["Line"]) for row in reader.download("rejects")] == list(range(1003, 1, -1))


def test_it_tells_dead_letters_and_missing_rates_from_the_backlog_and_follows_a_rebuild(shop, serve):
    settings = 'currency = "EUR"\n[processing]\nmax_attempts = 1\n[traffic.dimensions.age]\nkey = "age::integer"'
    shop.configure(settings)
    paid = [view(f"2024-03-0{day} 10:00", monetary_value=10.5 * day, currency="USD") for day in (1, 2, 3)]
    shop.ingest("events", [*paid, view("2024-03-02 12:00", "odd", age="unknown"), view("2062-01-01 10:00")])
    assert shop("run", code=3).err.count("event amounts") == 1
    reader = serve(shop)
    reader.open("operations")
    assert (reader.cards()["Dead letters"], reader.cards()["Backlog"], reader.table("pool", "Key")) == ("1", "0", [])
    [(work, state, error)] = reader.table("dead_letters", "Work", "State", "Error")
    assert (work, state, "unknown" in error) == ("Session", "Dead letter", True)
    assert "footfall pool retry" in reader.text(NEXT)
    _, amounts, future = reader.text(WARNINGS).splitlines()
    assert amounts.startswith("3 event amounts in USD from the source events have no exchange rate")
    assert amounts.endswith("In all 63.00 USD, from 2024-03-01 to 2024-03-03.")
    assert reader.cards("about")["Last published"] == "Visits up to 3 Mar 2024"
    assert "in the future, on 2062-01-01" in future
    printed = shop("status").out
    assert all(text in printed for text in ("newest day 2024-03-03", f"! {amounts}", f"! {future}"))

    shop.configure(settings.replace("age::integer", "try_cast(age as integer)"))
    with closing(Workspace(shop.root)) as workspace:
        start_rebuild(workspace, full=True)
        build_cursor(workspace, ["2024-03-01"])
        with lease(workspace, "rebuild", "b", lambda _tx: {Work.DAY: ["2024-03-02"]}):
            reader.open("operations")
            assert reader.text(".heading p") == "Running now: rebuild"
            assert "1 of 4 days" in reader.text(".st-key-panel_rebuild")
            backlog = reader.table("pool", "Work", "Key", "For", "State")
            assert [row[1::2] for row in backlog if row[::2] == ("Day", "Rebuild")] == [
                ("2024-03-02", "Running"),
                ("2024-03-03", "Waiting"),
                ("2062-01-01", "Waiting"),
            ]
            assert reader.cards()["Backlog"] == str(len(backlog))
            assert "rebuild" not in reader.text(NEXT) + reader.text(WARNINGS) + shop("status").out.partition("!")[2]
    reader.open("operations")
    assert "footfall rebuild --resume" in reader.text(NEXT)
    shop("rebuild", "--resume", code=3)
    reader.open("operations")
    assert "Complete" in reader.text(".st-key-panel_rebuild")
    assert reader.cards()["Backlog"] == "0"
    assert "footfall switch" in reader.text(NEXT)
