import tarfile

import pytest

from footfall.ledger.database import FORMAT_VERSION
from helpers import ROOT, view

SESSIONS = "select visitor_id, events, plan from fct_sessions order by 1"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_workspace_of_every_released_format_opens_whole(shop, version):
    with tarfile.open(ROOT / f"tests/stored_workspaces/format-{version}.tar.xz") as archive:
        archive.extractall(shop.root, filter="data")
    assert "0 loaded" in shop.ingest("events", [view("2024-01-06 10:00", "b", contact_id="erased")]).out
    shop("run")
    assert shop.rows(SESSIONS) == [("a", 2, "gold"), ("waiting", 1, None)]
    assert shop.rows("select customer_id, revenue from customer_insights") == [("c", 7)]
    assert '"never"' in shop("rejects").out

    shop("ingest", "order_items", shop.root / "landing/order_items/2.csv", "--undo")
    shop("switch", "--back")
    assert shop.rows(SESSIONS) == [("a", 2, "gold"), ("waiting", 1, None)]
    assert shop.rows("select customer_id, revenue from customer_insights") == [("c", 5)]
