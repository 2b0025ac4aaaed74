"""What the report pages do with addresses and requests that make no sense."""

import socket
import sys

import pytest
import requests

from helpers import Shop, view

pytestmark = pytest.mark.xdist_group("pages")


@pytest.fixture(scope="module")
def reader(tmp_path_factory, serve):
    with Shop(tmp_path_factory.mktemp("pages") / "shop") as shop:
        shop.ingest("events", [view("2024-03-01 10:00"), view("2024-03-01 10:01", page="/next")])
        shop.ingest("order_items", "ordered_at,customer_id,revenue\n2024-03-01,c,5\n")
        shop("run")
        yield serve(shop)


@pytest.mark.parametrize(
    ("page", "values"),
    [
        ("traffic", {"days": "-1", "from": "soon", "to": "9999-12-31", "site": "'; drop", "dimension": "x\0"}),
        ("traffic", {"metric": "1", "by": "hour", "breakdown_sort": '"; --', "breakdown_from": "1e9"}),
        ("paths", {"map": "[x](y)", "depth": "99", "branches": "", "exits_from": "99999"}),
        ("customers", {"health": "fine", "class": "Z", "group": "{none}"}),
        ("nowhere", {}),
    ],
)
def test_a_mangled_address_is_named_and_the_defaults_are_shown(reader, page, values):
    reader.open("traffic" if page == "nowhere" else page)
    usual = reader.cards(), reader.text("table")
    reader.open(page, **values)
    for name in [name for name, value in values.items() if value] or ["page"]:
        assert f"Ignored {name}=" in reader.text(".notice")
    assert (reader.cards(), reader.text("table")) == usual


def test_filters_that_match_nothing_say_so(reader):
    reader.open("traffic", **{"from": "1900-01-01", "to": "1900-01-01", "key": "\0"})
    assert (reader.cards()["Visits"], reader.cards()["Bounce rate"]) == ("0", "\N{EN DASH}")
    reader.open("paths", start="/no such page")
    assert "No visits match" in reader.text(".note")
    reader.open("customers", find="nobody")
    assert (reader.cards()["Customers"], reader.cards()["Revenue"]) == ("0", "0")
    reader.open("portfolio", customer="nobody")
    assert 'No customer has the id "nobody"' in reader.text(".empty")


def test_the_server_answers_only_this_machine_and_names_a_taken_port(reader):
    assert requests.get(reader.url, timeout=60).status_code == 200
    for headers in ({"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}):
        assert requests.get(reader.url, headers=headers, timeout=60).status_code == 403
    if sys.platform == "linux":
        # All of 127/8 is loopback there, so this binds only if the server has not taken every address.
        socket.create_server(("127.0.0.2", reader.port)).close()
    assert "Choose another with --port" in reader.shop("dashboard", "--port", reader.port, code=1).err
