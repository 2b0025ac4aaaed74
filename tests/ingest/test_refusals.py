"""How long `status` remembers a file that `ingest` refused."""

from helpers import read_landing, view

NO_TIMES = "visitor_id,page\nv,/\n"


def refused(shop):
    return list(shop.status()["refused_files"])


def test_a_refusal_lasts_until_its_file_or_folder_is_ingested_again_or_for_a_week(shop):
    first, second = (shop.file(NO_TIMES + name, f"{name}/events.csv") for name in ("may", "may 2"))
    shop("ingest", "events", first, "--dry-run", code=1)
    shop.ingest("events", [view("2024-05-01")])
    assert refused(shop) == []
    shop("ingest", "events", first, second, code=1)
    assert sorted(refused(shop)) == sorted([str(first), str(second)])
    first.unlink()
    shop.file([view("2024-05-02")], "may/mended.csv")
    shop("ingest", "events", first.parent)
    assert refused(shop) == [str(second)]

    at = f'$."{second}".at'.replace("'", "''")
    for days, expected in ((6.9, [str(second)]), (0.2, [])):
        earlier = f"json_set(value, '{at}', json_extract(value, '{at}') - {days} * 86400)"
        shop.ledger(f"update state set value = {earlier} where key = 'refused_by_ingest'")
        assert refused(shop) == expected


def test_a_landing_file_counts_once_whoever_refuses_it(shop):
    path = shop.land("events", NO_TIMES, "web.csv")
    shop("ingest", "events", path, code=1)
    assert refused(shop) == ["events/web.csv"]
    read_landing(shop)
    assert refused(shop) == ["events/web.csv"]
    shop.land("events", [view("2024-05-01")], "web.csv")
    read_landing(shop)
    assert refused(shop) == []


def test_forget_erases_what_a_refusal_quotes(shop):
    shop.ingest("contacts", "ann@example.org,Ann Lee\nbo@example.org,Bo\n", name="for ann@example.org .csv", code=1)
    assert "ann lee" in str(shop.status()["refused_files"]).lower().replace("_", " ")
    shop("forget", "--email", "ann@example.org")
    assert len(refused(shop)) == 1
    stored = b"".join(path.read_bytes() for path in shop.root.glob("state/ledger*")).lower()
    assert [word for word in (b"ann@example", b"ann lee", b"ann_lee") if word in stored] == []
