"""`forget` in a copy and in a restored backup, with the usual destination and one in the settings."""

import shutil

from scenarios.test_forget_in_exports import contents, reader_of

CLASH = "order_id,line_id,ordered_at,product_id,revenue\n" + "".join(
    f"cust-10421042-7,1,2024-01-02,{product},1\n" for product in "pq"
)


def guests(place):
    return [name for (name,) in reader_of(place / "2024-01-09")("select meta_ref from guests order by 1")]


def test_a_copy_clears_its_own_exports_and_a_backup_none_that_came_later(shop, tmp_path):
    lake = tmp_path / "lake"
    shop.ingest("contacts", "contact_id\nbob\ncust-10421042\ncy\n")
    shop("export", "--date", "2024-01-09")
    shop.configure(f'[export]\ndestination = "{lake}"\n[processing]\nsettle_seconds = 0')
    shop("export", "--date", "2024-01-09")
    copy, backup = shop.beside("copy"), tmp_path / "backup"
    for folder in (copy.root, backup):
        shutil.copytree(shop.root, folder, symlinks=True, dirs_exist_ok=True)

    assert "is a copy of" in copy("forget", "bob", code=3).err
    assert guests(copy.root / "exports") == ["cust-10421042", "cy"]
    assert guests(shop.root / "exports") == guests(lake) == ["bob", "cust-10421042", "cy"]

    shop.land("order_items", CLASH)
    assert "10421042" in shop("run", code=None).text
    shop("forget", "cust-10421042")
    assert guests(shop.root / "exports") == guests(lake) == ["bob", "cy"]
    assert not any(b"10421042" in path.read_bytes() for path in (shop.root / "state").glob("ledger*"))

    before = contents(lake)
    shutil.rmtree(shop.root)
    backup.rename(shop.root)
    assert "left alone" in shop("forget", "cy", code=3).err
    assert "bring erased people back" in shop("export", "--date", "2024-01-09", code=1).err
    assert contents(lake) == before
