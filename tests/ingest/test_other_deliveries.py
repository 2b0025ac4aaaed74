"""Corrections, totals and times in the less usual shapes that files give them."""

from datetime import UTC, datetime

import pytest

from helpers import read_landing, revenue, view

LINES = "order_id,line_id,ordered_at,revenue\n"
PLAIN = "ordered_at,customer_id,revenue\n"


def test_a_files_own_columns_can_have_any_name(shop):
    header = "order_id,line_id,ordered_at,revenue,delivery,change,copy,first_line,row_values,total\n"
    sale, fix, other = (
        f"{row},express,x,x,x,x,x\n" for row in ("o1,1,2026-01-05,100", "o1,1,2026-01-05,80", "o2,1,2026-01-06,7")
    )
    shop.ingest("order_items", header + sale, name="sales.csv")
    assert "1 replaced (revenue -20.00)" in shop.ingest("order_items", header + fix).out
    shop.ingest("order_items", header + other + sale, name="sales.csv")
    assert revenue(shop) == 87


def test_a_file_that_grows_beside_its_copy_reverses_no_correction(shop):
    shop.ingest("order_items", LINES + "o1,1,2026-01-05,100\n", name="all/log.csv")
    shop.ingest("order_items", LINES + "o1,1,2026-01-05,80\n")
    for name in ("all/backup.csv", "all/log.csv"):
        shop.file(LINES + "o1,1,2026-01-05,100\no2,1,2026-01-06,7\n", name)
    shop("ingest", "order_items", shop.inputs / "all")
    assert revenue(shop) == 87


def test_a_mended_file_beside_its_copy_is_still_ambiguous(shop):
    shop.ingest("order_items", PLAIN + "2026-01-05,c1,9999\n", name="all/sales.csv")
    for name in ("all/copy.csv", "all/sales.csv"):
        shop.file(PLAIN + "2026-01-05,c1,99\n", name)
    assert "--replace" in shop("ingest", "order_items", shop.inputs / "all", code=1).text
    shop("ingest", "order_items", shop.inputs / "all", "--replace")
    assert revenue(shop) == 99


def test_a_file_that_grows_in_the_middle_of_a_line_has_that_line_once(shop):
    shop.ingest("order_items", PLAIN + "2026-01-05,c1,10", name="log.csv")
    shop.ingest("order_items", PLAIN + "2026-01-05,c1,100\n2026-01-05,c2,7\n", name="log.csv")
    assert revenue(shop) == 107


def test_a_refused_landing_file_is_read_once_the_earlier_one_is_taken_back(shop):
    shop.land("order_items", PLAIN + "2026-01-05,c1,9999\n", "sales.csv")
    read_landing(shop)
    mended = shop.land("order_items", PLAIN + "2026-01-05,c1,99\n", "sales.csv")
    assert read_landing(shop).refused
    shop("ingest", "order_items", mended, "--undo")
    read_landing(shop)
    assert revenue(shop) == 99


def test_ingest_says_what_stays_of_a_changed_list_and_of_one_that_changes_back(shop):
    both, one = "source,channel\nnews,email\nblog,social\n", "source,channel\nnews,partner\n"
    shop.ingest("channel_rules", both, name="rules.csv")
    assert "lacks 1 of the rows" in shop.ingest("channel_rules", one, name="rules.csv").out
    assert "as it was before its last change" in shop.ingest("channel_rules", both, name="rules.csv").out
    shop.ingest("channel_rules", both, "--replace", name="rules.csv")
    assert shop.collected("channel_rules", "source, channel") == [("blog", "social"), ("news", "email")]


def test_a_file_does_not_lack_the_rows_of_somebody_who_was_erased(shop):
    jane, other = "2026-01-05,jane-1,100\n", "2026-01-05,c2,7\n"
    shop.ingest("order_items", PLAIN + jane, name="sales.csv")
    shop("forget", "jane-1")
    shop.ingest("order_items", PLAIN + other + jane, name="sales.csv")
    assert shop.collected("order_items", "revenue, customer_id") == [(7, "c2"), (100, None)]


def test_a_return_does_not_take_the_place_of_an_order(shop):
    header, sale, refund = "order_id,ordered_at,price\n", "o1,2026-01-05,100\n", "o1,2026-01-09,-100\n"
    for options in ([], ["--dry-run"]):
        assert "line 3: order_id o1" in shop.ingest("orders", header + sale + refund, *options, code=1).text
    shop.ingest("orders", header + sale, name="orders.csv")
    assert "both a sale and a return" in shop.ingest("orders", header + refund, code=1).text
    assert shop.collected("orders", "price") == [(100,)]
    shop.ingest("orders", header + "o1,2026-01-05,-100\n", "--replace", name="orders.csv")
    assert shop.collected("orders", "price") == [(-100,)]


TOTALS = [
    ("Итого,2026-01-31,,150", 150, 0),
    ("合計,2026-01-31,,150", 150, 0),
    ("Total geral,2026-01-31,,150", 150, 0),
    ("-,2026-01-31,Total,150", 150, 0),
    (",2026-01-31,c1 Total,150\nx,2026-02-01,c2,7\n,2026-02-01,c2 Total,7", 157, 0),
    (",2026-01-31,,150", 150, 1),
    (",2026-01-31,Jumlah,150", 150, 1),
    ("Total January,2026-01-31,,149", 150, 1),
    (",2026-01-31,c1,149", 299, 0),
    (",2026-01-30,c1,0\n,2026-01-31,c1,150", 300, 0),
    ("Total Wine 7,2026-01-31,c1,9", 159, 0),
]


def test_totals_in_other_languages_and_layouts_are_no_sales(shop):
    for n, (rows, _, _) in enumerate(TOTALS):
        lines = f"a{n},2026-01-05,c1,100\nb{n},2026-01-06,c1,50\n{rows}".splitlines()
        content = "order_id,ordered_at,customer_id,revenue,file\n" + "".join(f"{line},{n}\n" for line in lines)
        shop.file(content, f"all/{n:02}.csv")
    shop("ingest", "order_items", shop.inputs / "all", code=3)
    totals = [
        total for _, total in shop.collected("order_items", "distinct file::int, sum(revenue) over (partition by file)")
    ]
    rejected = [count for (count,) in shop.ledger("select rejected from deliveries order by id")]
    assert list(zip(totals, rejected, strict=True)) == [case[1:] for case in TOTALS]


@pytest.mark.parametrize(
    ("day", "setting"), [("2026-07-13", ""), ("13/07/2026", 'date_format = "%d/%m/%Y %H:%M:%S %Z"')]
)
def test_a_zone_means_the_same_with_and_without_a_date_format(shop, day, setting):
    shop.configure(f'[sources.site]\nentity = "events"\n{setting}')
    times = {"BST": (9, 0), "Europe/Paris": (8, 0), "UTC+05:30": (4, 30), "UTC-3:30": (13, 30), "bst": (9, 0)}
    events = [view(f"{day} 10:00:00 {zone}", zone) for zone in (*times, "CST")]
    assert "1 rejected" in shop.ingest("site", events, code=3).out
    expected = [(zone, datetime(2026, 7, 13, *time, tzinfo=UTC).timestamp()) for zone, time in times.items()]
    assert shop.collected("events", "visitor_id, epoch(occurred_at)") == expected


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_byte_order_mark(shop, encoding):
    shop.ingest("events", "occurred_at,visitor_id,city\n2026-01-05,v,München\n".encode(encoding))
    assert shop.collected("events", "city") == [("München",)]
