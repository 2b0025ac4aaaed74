"""The report pages on small workspaces, whose figures can be worked out by hand."""

import pytest

from helpers import eventually, view

pytestmark = pytest.mark.xdist_group("pages")

NAMES = ["<script>alert(1)</script>", "[x](y)", "'; drop", "=1+1", "<b>$a$</b> &amp; :red[*b*] %{y}"]
IN_A_DOWNLOAD = [name if name != "=1+1" else "'=1+1" for name in NAMES]


def test_the_pages_follow_a_workspace_from_nothing_through_a_switch(shop, serve):
    reader = serve(shop)
    for page, command in (
        ("paths", "events"),
        ("portfolio", "order_items"),
        ("operations", "events"),
        ("traffic", "events"),
    ):
        reader.open(page)
        assert f"footfall ingest {command} FILE" in reader.text(".empty")
    assert not shop.root.exists()

    events = [view("2024-03-01 10:00"), view("2024-03-01 10:20"), view("2024-03-02 10:00"), view("yesterday")]
    shop.ingest("events", events, name="web.csv", code=3)
    reader.open("operations")
    [(file, line, reason)] = reader.table("rejects", "File", "Line", "Reason")
    assert (file, line, "occurred_at" in reason) == ("web.csv", "5", True)
    assert [row["Line"] for row in reader.download("rejects")] == ["5"]
    assert ("Day", "2024-03-02", "Waiting") in reader.table("pool", "Work", "Key", "State")

    reader.open("traffic")
    shop("run")
    eventually(lambda: reader.cards().get("Visits") == "2")
    assert (reader.cards()["Unique visitors"], reader.cards()["Bounce rate"]) == ("1", "50.0%")
    reader.open("customers")
    assert "footfall ingest order_items FILE" in reader.text(".empty")

    shop.configure("[traffic]\nsession_timeout_minutes = 'ten'")
    reader.open("traffic")
    assert "session_timeout_minutes" in reader.text(".notice.error")
    shop.configure("[traffic]\nsession_timeout_minutes = 10")
    shop("rebuild")
    reader.open("operations")
    assert "footfall switch" in reader.text(".st-key-panel_rebuild")
    reader.open("traffic")
    assert reader.cards()["Visits"] == "2"
    shop("switch")
    eventually(lambda: reader.cards().get("Visits") == "3")


def test_users_text_stays_text_and_sales_alone_are_enough(shop, serve):
    def line(at, customer, product, revenue):
        names = {"customer_id": customer, "customer_name": customer, "customer_group": customer}
        return {"ordered_at": at, **names, "product_id": product, "product_name": product, "revenue": revenue}

    lines = [line("2024-03-15", name, name, 50 - 10 * n) for n, name in enumerate(NAMES)]
    lines += [line("2024-03-01", NAMES[-1], "returned", -22.5), line("2023-01-10", "lapsed", "old", 7)]
    shop.ingest("order_items", [*lines, line("2024-03-01", "", "old", 3)])
    shop("run")
    reader = serve(shop)
    reader.load()
    assert reader.text("h1") == "Customers"
    assert reader.cards()["Revenue"] == "127.50"
    assert ("footfall ingest products FILE" in reader.text(".note"), "Margin" in reader.text(".card, th")) == (
        True,
        False,
    )
    assert "A further 3.00 of revenue names no customer." in reader.text(".note")
    assert reader.table("customers", "Customer", "Group") == [(name, name) for name in NAMES]
    rows = reader.download("customers")
    assert ([row["Customer"] for row in rows], rows[-1]["Revenue"]) == (IN_A_DOWNLOAD, "-12.5000")
    reader.choose("group", NAMES[2])
    assert reader.table("customers", "Customer") == [(NAMES[2],)]
    for name in NAMES:
        reader.open("customers")
        reader.click(name, within="[data-table=customers]")
        assert reader.text("h1") == name
    reader.click("Product portfolio")
    assert reader.table("products", "Product") == [(NAMES[-1],), ("returned",)]
    reader.choose("customer", "lapsed")
    reader.click("Customer detail")
    assert (reader.cards()["Health"], reader.cards()["Revenue"]) == ("Lapsed", "0")
    reader.open("traffic")
    assert "footfall ingest events FILE" in reader.text(".empty")

    events = [
        view("2024-03-01 10:00", f"{n}-{k}", page=name, campaign=name, site=name)
        for n, name in enumerate(NAMES)
        for k in range(5 - n)
    ]
    shop.ingest("events", events)
    shop("run")
    for dimension in ("page", "campaign"):
        reader.open("traffic", dimension=dimension)
        assert reader.table("breakdown", dimension.capitalize()) == [(name,) for name in NAMES]
    assert [row["Campaign"] for row in reader.download("breakdown")] == IN_A_DOWNLOAD
    reader.click(NAMES[2])
    assert (reader.text(".chip")[:-1], reader.cards()["Visits"]) == (f"Campaign is {NAMES[2]}", "3")
    reader.open("paths")
    reader.chart("flows")
    assert reader.page.locator(".annotation-text").all_text_contents()[:5] == [
        f"{name}  {5 - n}" for n, name in enumerate(NAMES)
    ]
    reader.choose("site", NAMES[1])
    assert reader.table("exits", "Page", "Views") == [(NAMES[1], "4")]
    assert reader.errors == []
