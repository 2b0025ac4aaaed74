import os
import shutil

from footfall.upkeep import tidy_up
from footfall.workspace import Workspace
from helpers import read_landing, view

HEAD = "occurred_at,visitor_id,page\n"


def test_files_are_known_by_content_whatever_happens_to_their_times_and_names(shop):
    first = shop.land("events", [view("2024-01-01", "a")])
    os.utime(first, (1000, 1000))
    assert read_landing(shop).loaded == 1
    os.utime(shop.land("events", [view("2024-01-01", "b")]), (5, 5))
    first.touch()
    assert read_landing(shop).loaded == 1
    first = first.rename(first.with_name("renamed.csv"))
    assert read_landing(shop).loaded == 0
    first.write_text(first.read_text().replace("01-01,a,", "01-02,c,"))
    os.utime(first, (1000, 1000))
    assert read_landing(shop).loaded == 1
    first.unlink()
    read_landing(shop)
    assert shop.collected("events", "visitor_id") == [("a",), ("b",), ("c",)]


def test_no_half_file_is_kept(shop):
    shop.configure("[processing]\nsettle_seconds = 0.1")
    path = shop.land("events", HEAD)
    with path.open("a") as writing:
        writing.write("2024-01-01,a,/a\n2024-01-01,b,/che")
        writing.flush()
        assert read_landing(shop).unfinished == [path]
    # A writer that closes the file between its writes cannot be seen, but the grown file takes back its first half.
    assert read_landing(shop).loaded == 2
    with path.open("a") as writing:
        writing.write("ckout\n")
    read_landing(shop)
    assert shop.collected("events", "page") == [("/a",), ("/checkout",)]


def test_a_refused_file_is_shown_and_read_again_once_the_settings_are_mended(shop):
    shop.land("shop", "Day,Total\n2024-01-01,5\n", "sales.csv")
    assert 'no source "shop"' in shop("run", code=3).err
    assert list(shop.status()["refused_files"]) == ["shop/sales.csv"]
    shop.configure('[sources.shop]\nentity = "order_items"\ncolumns = { ordered_at = "Day", revenue = "Total" }')
    shop("run")
    assert shop.value("select revenue from fct_order_items") == 5
    assert shop.status()["refused_files"] == {}


def test_small_files_are_merged_and_replaced_ones_removed_after_the_grace_period(shop):
    def stored():
        return len(list((shop.root / "state/store").rglob("*.parquet"))), len(
            list((shop.root / "state/published").iterdir())
        )

    shop.land("events", [view("2024-01-01 10:00", "first")])
    shop("run")
    at_first = stored()
    for number in range(9):
        shop.ingest("events", [view("2024-01-01 10:00", f"v{number}")])
    shop("run")
    assert stored()[0] > at_first[0] + 18
    shop.configure("[processing]\ngrace_seconds = 0")
    tidy_up(Workspace(shop.root))
    assert stored() == (at_first[0], 1)
    assert shop.value("select count(*) from fct_sessions") == len(shop.collected("events", "visitor_id")) == 10


def test_a_copy_of_a_workspace_works_at_its_new_path_after_one_run(shop):
    shop.land("events", [view("2024-01-01 10:00")])
    shop.land("order_items", "ordered_at,revenue\n2024-01-01,5\n")
    shop("run")
    copy = shop.beside("copy")
    shutil.copytree(shop.root, copy.root)
    shutil.rmtree(shop.root)
    copy("run")
    assert copy.rows("select count(*), (select sum(revenue) from fct_order_items) from fct_sessions") == [(1, 5)]
