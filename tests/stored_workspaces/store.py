"""Stores a small workspace in the current format. Run it once for each new format, and keep the older archives."""

import tarfile
import tempfile
from pathlib import Path

from footfall.ledger.database import FORMAT_VERSION
from helpers import Shop, view


def anonymous(member):
    member.uname = member.gname = ""
    return member


with tempfile.TemporaryDirectory() as folder, Shop(Path(folder) / "shop", 'timezone = "Europe/Berlin"') as shop:
    shop.land(
        "events", [view("2024-01-01 23:50", "a", plan="gold"), view("2024-01-02 00:10", "a"), view("never")], "1.csv"
    )
    shop.land("events", [view("2024-01-05 10:00", "b", contact_id="erased", type="search", name="hose")], "2.csv")
    shop.land("events", [view(f"2024-01-0{day} 09:00", "bot", user_agent="bingbot") for day in (1, 2, 3)], "3.csv")
    for name, revenue in (("1.csv", 5), ("2.csv", 7)):
        shop.land("order_items", f"order_id,line_id,ordered_at,customer_id,revenue\no,1,2024-01-02,c,{revenue}\n", name)
    shop("run", code=3)
    shop("forget", "erased")
    shop("rebuild")
    shop("switch")
    shop.ingest("events", [view("2024-01-09 10:00", "waiting")])
    with tarfile.open(Path(__file__).with_name(f"format-{FORMAT_VERSION}.tar.xz"), "w:xz") as archive:
        archive.add(shop.root, ".", filter=anonymous)
