"""The Funnels page."""

import shlex

import pytest

from helpers import Shop, view

pytestmark = pytest.mark.xdist_group("pages")

ODD = "<b>Buy</b> *now* 'x'"
SETTINGS = f"""
[funnels.order]
steps = ["page:/p/*", "goal:{ODD}"]
within = "1h"
[funnels.cart]
steps = ["page:/cart", "goal:{ODD}"]
per = "session"
"""


@pytest.fixture(scope="module")
def reader(serve, tmp_path_factory):
    """Four see a product, three the cart, and two buy: one on a desktop in two minutes, one on a phone in two hours."""
    events = []
    for visitor, device, times in (
        ("a", "desktop", ["10:00", "10:01", "10:02"]),
        ("b", "mobile", ["10:00", "10:03", "12:00"]),
        ("c", "mobile", ["10:00", "10:05"]),
        ("d", "mobile", ["10:00"]),
    ):
        steps = ({"page": f"/p/{visitor}"}, {"page": "/cart"}, {"type": "goal", "name": ODD})
        events += [
            view(f"2024-03-01 {at}", visitor, device=device, **step) for at, step in zip(times, steps, strict=False)
        ]
    with Shop(tmp_path_factory.mktemp("funnels") / "shop", SETTINGS) as shop:
        shop.ingest("events", events)
        shop("run")
        yield serve(shop)


def type_step(reader, number, text):
    box = reader.widget(f"step_{number}").locator("input")
    box.click()
    box.fill(text)
    reader.do(reader.page.get_by_role("option").last.click)


def test_a_funnel_is_built_broken_down_filtered_and_shared(reader):
    reader.open("funnels", funnel="(new)")
    type_step(reader, 1, "/p/*")
    reader.choose("step_2", "page:/cart")
    reader.choose("step_3", f"goal:{ODD}")
    assert reader.table("steps", "Step", "People", "Dropped out", "Median time from the step before") == [
        ("1. page:/p/*", "4", "\N{EN DASH}", "\N{EN DASH}"),
        ("2. page:/cart", "3", "1", "3 min 0 s"),
        (f"3. goal:{ODD}", "2", "1", "59 min 0 s"),
    ]
    assert reader.cards()["Conversion"] == "50.0%"
    reader.choose("by", "Entry page")
    assert reader.table("breakdown", "Entry page", "Finished") == [
        ("/p/a", "1"),
        ("/p/b", "1"),
        ("/p/c", "0"),
        ("/p/d", "0"),
    ]
    reader.choose("by", "Device")
    assert reader.table("breakdown", "Device", "Started", "Step 3") == [
        ("mobile", "3", "33.3%"),
        ("desktop", "1", "100.0%"),
    ]
    reader.click("mobile", "[data-table=breakdown]")
    assert reader.table("steps", "People") == [("3",), ("2",), ("1",)]

    reader.page.get_by_text("Share or save this funnel").click()
    _, *command = shlex.split(reader.page.locator("[data-testid=stCode] code").first.text_content())
    assert [line.split(",")[3] for line in reader.shop(*command, "--format", "csv").out.splitlines()[1:]] == [
        "3",
        "2",
        "1",
    ]
    reader.page.reload()
    reader.settle()
    assert reader.table("steps", "People") == [("3",), ("2",), ("1",)]
    assert not reader.text(".notice")
    assert not reader.errors


def test_a_saved_funnel_brings_its_options_and_keeps_them_when_it_is_changed(reader):
    reader.open("funnels")
    assert reader.table("steps", "People") == [("4",), ("1",)]
    reader.choose("funnel", "Cart")
    assert reader.table("steps", "Visits") == [("3",), ("1",)]
    reader.do(reader.widget("step_1").get_by_label("Clear").first.click)
    assert reader.table("steps", "Step", "Visits") == [(f"1. goal:{ODD}", "2")]


def test_steps_that_make_no_sense_or_match_nothing_are_named(reader):
    reader.open("funnels", step=["page:/p/*", "cart", "page:/crat"], within="soon")
    notices = reader.text(".notice")
    assert '"cart" is not a step' in notices
    assert '"soon" is not a length of time' in notices
    assert 'No event matches the step "page:/crat". The nearest are "page:/cart"' in notices
    assert reader.table("steps", "People") == [("4",), ("0",)]


def test_without_events_the_page_says_what_to_load(serve, shop):
    shop.ingest("order_items", [{"ordered_at": "2024-01-01", "customer_id": "c", "revenue": 1}])
    shop("run")
    (empty := serve(shop)).open("funnels")
    assert "footfall ingest events FILE" in empty.text(".empty")
