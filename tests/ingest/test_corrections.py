"""Corrections, copies and undoing lose no row and count none twice."""

import json
import shutil

import pytest

from helpers import json_lines, read_landing, revenue, view

LINES = "order_id,line_id,ordered_at,product_id,revenue\n"
PLAIN = "ordered_at,customer_id,revenue\n"
JANUARY = PLAIN + "2026-01-05,c1,100\n2026-01-16,c2,50\n2026-01-07,c3,9999\n"
MENDED = PLAIN + "2026-01-05,c1,100\n2026-01-06,c2,50\n"


def test_returns_under_their_sales_id_stand_beside_it_and_can_be_corrected(shop):
    shop.ingest("order_items", LINES + "o,1,2026-03-02,mug,100\no,1,2026-03-09,mug,-30\no,1,2026-03-15,mug,-20\n")
    assert revenue(shop) == 50
    assert "1 replaced (revenue -5.00)" in shop.ingest("order_items", LINES + "o,1,2026-03-15,mug,-25\n").out
    assert revenue(shop) == 45


def test_a_credit_note_with_an_id_of_its_own_can_move_its_date(shop):
    for day in ("09", "10"):
        shop.ingest("order_items", LINES + f"credit,1,2026-03-{day},mug,-30\n")
    assert shop.collected("order_items", "day(ordered_at), revenue") == [(10, -30)]


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_lines_of_one_file_that_share_an_id_but_not_a_product_are_refused(shop, options):
    shop.file(LINES + "1001,1,2026-03-02,mug,100\n1001,1,2026-03-02,pen,40\n", "tills/both.csv")
    shop.file(LINES + "1002,1,2026-03-02,mug,7\n", "tills/good.csv")
    said = shop("ingest", "order_items", shop.inputs / "tills", *options, code=1)
    assert "both.csv gives lines 2 and 3 the same order_id and line_id (1001, 1)" in said.err
    assert "revenue 7.00" in said.out if options else revenue(shop) == 7


def test_only_an_identical_row_is_already_known(shop):
    header = "order_id,line_id,ordered_at,updated_at,revenue\n"
    shop.ingest("order_items", header + "".join(f"{order},1,2026-01-05,2026-01-10,100\n" for order in "abc"))
    rows = (
        "a,1,2026-01-05,2026-01-10,100\nb,1,2026-01-05,2026-01-09,90\nc,1,2026-01-05,2026-01-11,80\nd,1,2026-01-05,,1\n"
    )
    said = shop.ingest("order_items", header + rows).out
    assert "1 loaded, 1 replaced (revenue -20.00), 1 already known, 1 superseded, 0 rejected" in said


def test_an_event_is_a_copy_only_of_one_from_the_same_visitor(shop):
    shop.ingest("events", [view("2026-03-02 18:00", "a", event_id=1)])
    later = [view("2026-03-03 08:00", "b", event_id=1), view("2026-03-02 18:05", "a", event_id=1)]
    assert "1 loaded, 0 already known, 1 superseded" in shop.ingest("events", later).out
    assert shop.collected("events", "visitor_id, minute(occurred_at)") == [("a", 0), ("b", 0)]


def test_lines_known_only_by_their_products_names_do_not_replace_each_other(shop):
    for name in ("Green tea", "Scone"):
        shop.ingest("order_items", f"order_id,ordered_at,product_name,revenue\no,2026-01-05,{name},5\n")
    assert revenue(shop) == 10


@pytest.mark.parametrize("shop_first", [True, False])
def test_a_shops_line_stands_in_place_of_a_trackers_with_its_id(shop, shop_first):
    order = {"order_id": "o", "currency": "EUR", "products": [{"product_id": "mug", "price": 90}]}
    call = {"type": "track", "event": "Order Completed", "anonymousId": "a", "timestamp": "2026-03-02T10:00:00Z"}
    files = [
        ("order_items", LINES + "o,mug,2026-03-02,mug,100\n"),
        ("segment", json_lines(call | {"properties": order})),
    ]
    for source, content in files if shop_first else files[::-1]:
        shop.ingest(source, content, name=f"{source}.txt")
    assert shop.collected("order_items", "_source, revenue, currency") == [("order_items", 100, None)]


def test_undo_takes_back_one_of_two_copies_and_no_file_that_was_never_loaded(shop):
    original, copy, stray = (shop.file(MENDED, name) for name in ("jan.csv", "jan (1).csv", "backup.csv"))
    for path in (original, copy):
        shop("ingest", "order_items", path)
    assert f"also loaded from {original}" in shop("ingest", "order_items", copy, "--undo").out
    for path in (copy, stray):
        assert f"was loaded from {original}" in shop("ingest", "order_items", path, "--undo", code=1).err
    assert revenue(shop) == 150
    shop("ingest", "order_items", original.rename(shop.inputs / "moved.csv"), "--undo")
    assert revenue(shop) is None


def test_an_undone_landing_file_stays_out_of_a_restored_backup_until_it_is_mended(shop):
    shop.land("order_items", MENDED, "good.csv")
    wrong = shop.land("order_items", PLAIN + "2026-01-06,c,99999\n", "wrong.csv")
    read_landing(shop)
    shop("ingest", "order_items", wrong, "--undo")
    restored = shop.beside("restored")
    shutil.copytree(shop.root, restored.root, symlinks=True)
    assert read_landing(restored).loaded == 0
    restored.land("order_items", wrong.read_text() + "2026-01-07,c,1\n", "wrong.csv")
    assert "was taken back, and has grown since" in str(read_landing(restored).refused)
    restored.land("order_items", PLAIN + "2026-01-06,c,9\n", "wrong.csv")
    read_landing(restored)
    assert revenue(restored) == 159


def test_a_row_keeps_its_first_place_but_a_new_row_comes_last(shop):
    # Each case has a log and orders of its own: what the log holds the second time, and the revenue then.
    cases = {
        "unchanged": ("{0},1,2026-01-05,mug,100\n", 80),
        "grown": ("{0},1,2026-01-05,mug,100\n{0}-2,1,2026-01-06,mug,7\n", 87),
        "reordered": ("{0}-2,1,2026-01-06,mug,7\n{0},1,2026-01-05,mug,100\n", 87),
        "corrected": ("{0},1,2026-01-05,mug,100\n{0},1,2026-01-05,mug,60\n", 60),
        "rewritten": ("{0},1,2026-01-05,mug,60\n", 60),
    }
    by_case = "distinct order_id.split_part('-', 1) as name, sum(revenue) over (partition by name)"
    logs = [shop.file(LINES + f"{name},1,2026-01-05,mug,100\n", f"{name}.csv") for name in cases]
    shop("ingest", "order_items", *logs)
    shop.ingest("order_items", LINES + "".join(f"{name},1,2026-01-05,mug,80\n" for name in cases))
    for name, (again, _) in cases.items():
        shop.file(LINES + again.format(name), f"{name}.csv")
    for options in ([], ["--force"], ["--force"]):
        shop("ingest", "order_items", *logs, *options)
        assert dict(shop.collected("order_items", by_case)) == {name: total for name, (_, total) in cases.items()}


@pytest.mark.parametrize(("choice", "expected"), [("replace", 150), ("add", 10199)])
def test_a_changed_file_without_ids_is_refused_until_somebody_says_what_it_is(shop, choice, expected):
    path = shop.land("order_items", JANUARY, "s.csv")
    read_landing(shop)
    shop.land("order_items", MENDED, "s.csv")
    assert "lacks 2 of the rows" in read_landing(shop).refused[path]
    assert "--replace" in shop("ingest", "order_items", path, "--dry-run", code=1).err
    assert revenue(shop) == 10149
    shop("ingest", "order_items", path, f"--{choice}")
    assert (revenue(shop), shop.status()["refused_files"]) == (expected, {})


def test_other_dates_at_a_known_path_are_added_and_a_setting_replaces_only_what_overlaps(shop):
    shop.configure('[sources.order_items]\non_change = "replace"')
    for content in (JANUARY, PLAIN + "2026-02-05,c1,7\n", MENDED):
        shop.ingest("order_items", content, name="s.csv")
    assert revenue(shop) == 157


def test_a_changed_file_that_only_gains_rows_is_not_ambiguous(shop):
    shop.ingest("events", [view("2026-01-05 10:00")], name="e.csv")
    said = shop.ingest("events", [view("2026-01-05 11:00"), view("2026-01-05 10:00")], name="e.csv").out
    assert "1 loaded, 1 already known" in said
    assert "--add" in shop.ingest("events", [view("2026-01-05 12:00")], name="e.csv", code=1).err


def test_an_order_without_line_ids_whose_line_has_changed_is_ambiguous_but_a_new_order_is_not(shop):
    header = "order_id,ordered_at,product_id,revenue\n"
    shop.ingest("order_items", header + "o,2026-01-05,mgu,100\n", name="today.csv")
    assert "They stay" in shop.ingest("order_items", header + "p,2026-01-05,mug,7\n", name="today.csv").out
    assert "--replace" in shop.ingest("order_items", header + "o,2026-01-05,mug,100\n", name="today.csv", code=1).err
    assert revenue(shop) == 107


ORDERS = "order_id,ordered_at,customer_id,revenue\no1,2026-01-05,c1,100\no2,2026-01-06,c2,50\n"
TOTALS = {
    "as the order": (ORDERS + "Total,2026-01-31,,150\n", 150),
    "as the customer": (ORDERS + ",2026-01-31,Grand Total:,150\n", 150),
    "above the rows": (PLAIN + "2026-01-31,Summe,150\n2026-01-05,c1,100\n2026-01-06,c2,50\n", 150),
    "of each month": (MENDED + "2026-01-31,January total,150\n2026-02-01,c1,7\n2026-02-02,c1,1\n2026-02-28,February total,8\n", 158),
    "a customer with an order": (ORDERS + "o3,2026-01-31,Total,150\n", 300),
    "a customer who comes again": (PLAIN + "2026-01-04,Total,50\n2026-01-05,c1,7\n2026-01-06,Total,7\n2026-01-07,c1,1\n", 65),
    "an id like a total": ("order_id,ordered_at,revenue\nA1,2026-01-05,10\nSUM-2,2026-01-05,10\n", 20),
}  # fmt: skip


@pytest.mark.parametrize("name", TOTALS)
def test_a_dated_row_of_totals_is_no_sale_and_a_sale_is_no_total(shop, name):
    content, expected = TOTALS[name]
    shop.ingest("order_items", content)
    assert revenue(shop) == expected


def test_a_bad_row_is_rejected_whatever_its_id_and_so_is_a_total_that_does_not_add_up(shop):
    rows = "SUM-1001,2026-06-05,c,10\nSUM-1002,,c,20\nSUM-1003,2026-06-05,c,30,extra\n,2026-06-30,Total,999\n"
    shop.ingest("order_items", ORDERS.splitlines()[0] + "\n" + rows, code=3)
    rejects = json.loads(shop("rejects", "--format", "json").out)
    assert [reject["line"] for reject in rejects] == [3, 4, 5]
    assert "looks like a row of totals" in rejects[2]["reason"]


def test_placeholders_are_no_id_and_each_of_their_events_is_a_visitor_of_its_own(shop):
    nobody = "00000000-0000-0000-0000-000000000000"
    events = [view("2026-01-05", visitor, contact_id="") for visitor in (nobody, nobody, "Anonymous", "0")]
    events += [view("2026-01-05", "v", contact_id=contact) for contact in ("0", "None", "[object Object]", "real")]
    assert "Saw 6 placeholders" in shop.ingest("events", events).out
    assert "0 loaded, 8 already known" in shop.ingest("events", events[::-1]).out
    assert shop.collected("events", "count(distinct visitor_id), list(distinct contact_id) filter (contact_id is not null)") == [(5, ["real"])]  # fmt: skip
