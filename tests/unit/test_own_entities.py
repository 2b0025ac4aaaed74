"""Entities that the user declares, as far as the collection."""

import json
import threading
import tomllib
from contextlib import closing
from datetime import date
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.resources import files

import duckdb
import pytest
import requests

from footfall.entities import ENTITIES
from footfall.errors import FootfallError
from footfall.live.endpoint import Endpoint
from footfall.plugins.delivery import deliver
from footfall.plugins.registry import WEBHOOK
from footfall.settings import read_settings
from footfall.settings.entities import Declaration
from footfall.workspace import Workspace
from helpers import free_port, json_lines, read_landing

TICKETS = """
[entities.tickets]
key = ["ticket_id"]
columns = { ticket_id = "text", opened_at = "timestamp", minutes = "number" }
"""
HEADER = "ticket_id,opened_at,minutes\n"


def declare(name, columns, more=""):
    listed = ", ".join(f'"{column}" = "{type_}"' for column, type_ in columns.items())
    return f"[entities.{name}]\ncolumns = {{ {listed} }}\n{more}\n"


def test_rows_are_typed_replaced_by_key_and_taken_back(shop):
    shop.configure('timezone = "Europe/Berlin"\n' + TICKETS)
    first = "Ticket ID,Opened At,Minutes,Team\n007,2026-03-01 10:00,12.5,north\nt2,2026-03-02 10:00,soon,south\n,,3,\n"
    assert "1 loaded, 0 already known, 2 rejected" in shop.ingest("tickets", first, code=3).out
    assert '"soon" is not a number' in shop("rejects").out
    correction = shop.file(json_lines({"ticket_id": "007", "minutes": 20}), "later.jsonl")
    assert "1 replaced" in shop("ingest", "tickets", correction).out
    shown = "ticket_id, opened_at::varchar, minutes, team"
    assert shop.collected("tickets", shown) == [("007", "2026-03-01 09:00:00+00", 20, "north")]

    shop("ingest", "tickets", correction, "--undo")
    assert shop.collected("tickets", "minutes") == [(Decimal("12.5"),)]
    assert "as it was written" in shop("verify").out


def test_updated_at_decides_without_being_declared(shop):
    shop.configure(TICKETS)
    shop.ingest("tickets", "ticket_id,minutes,updated_at\nt1,2,2026-03-15\n")
    assert "1 superseded" in shop.ingest("tickets", "ticket_id,minutes,updated_at\nt1,1,14/03/2026\n").out
    assert shop.collected("tickets", "minutes") == [(2,)]


def test_a_suggested_mapping_is_tried_and_then_lands(shop):
    shop.configure(TICKETS)
    content = "Ticket #;Opened;Minutes;Email\nT1;13.03.2026 10:00;1,5;a@example.com\nT2;14.03.2026 11:00;2;\n"
    path = shop.file(content, "tickets.csv")
    block = shop("source", "suggest", path).out
    source = tomllib.loads(block)["sources"]["my_tickets"]
    assert source["entity"] == "tickets"
    assert source["columns"] == {"ticket_id": "Ticket #", "opened_at": "Opened", "minutes": "Minutes"}
    shop.configure(TICKETS + block)
    assert "tickets: 2 rows" in shop("ingest", "my_tickets", path, "--dry-run").out
    assert not (shop.root / "state").exists()
    shop.land("my_tickets", content)
    assert read_landing(shop).loaded == 2
    assert shop.collected("tickets", "ticket_id, minutes") == [("T1", Decimal("1.5")), ("T2", 2)]


def test_a_landing_file_that_came_before_its_declaration_is_tried_again(shop):
    shop.land("tickets", HEADER + "t1,2026-03-01,1\n")
    assert read_landing(shop).refused
    shop.configure(TICKETS)
    assert read_landing(shop).loaded == 1


def test_numbers_are_exact_and_any_rounding_is_told(shop):
    shop.configure(TICKETS)
    values = ["0.1", "12345678901234567890.1234567891", '"1,234.50"', "1.5e-7", "0.6666666666666666", "1.23e-13"]
    said = shop.ingest("tickets", "ticket_id,minutes\n" + "".join(f"{n},{v}\n" for n, v in enumerate(values)), code=3)
    assert "rounded to 10 decimal places" in said.out
    assert '"1.23e-13" is not a number of up to 28 digits and 10 decimal places' in said.err
    expected = ["0.1", "12345678901234567890.1234567891", "1234.5", "0.00000015", "0.6666666667"]
    assert [minutes for _, minutes in shop.collected("tickets", "ticket_id, minutes")] == list(map(Decimal, expected))

    doubles = shop.inputs / "doubles.parquet"
    duckdb.sql("select 'p' as ticket_id, 1234567.1::double as minutes").write_parquet(str(doubles))
    assert "rounded" not in shop("ingest", "tickets", doubles).out
    assert shop.collected("tickets", "ticket_id, minutes")[-1] == ("p", Decimal("1234567.1"))


def test_booleans_are_read_as_people_write_them(shop):
    shop.configure(declare("answers", {"word": "text", "is_so": "boolean"}, 'key = ["word"]'))
    meanings = dict.fromkeys(["TRUE", "yes", "Y", "1", "1.0", "x", "WAHR", "oui", "✓"], True)
    meanings |= dict.fromkeys(["False", "NO", "n", "0", "off", "nein"], False) | {"N/A": None}
    said = shop.ingest("answers", [{"word": word, "is_so": word} for word in [*meanings, "2", "maybe"]], code=3)
    assert "2 rejected" in said.out
    assert dict(shop.collected("answers", "word, is_so")) == meanings


def test_without_a_key_rows_are_separate_facts_and_a_changed_file_must_be_explained(shop):
    shop.configure(declare("calls", {"day": "date", "minutes": "number"}))
    march = "day,minutes\n2026-03-01,5\n2026-03-01,5\n,\n"
    assert "2 loaded" in shop.ingest("calls", march, name="calls.csv").out
    assert "1 loaded, 1 already known" in shop.ingest("calls", "day,minutes\n2026-03-01,5\n2026-03-02,1\n").out
    assert "1 loaded" in shop.ingest("calls", "day,minutes\n2026-04-01,7\n", name="calls.csv").out
    mended = "day,minutes\n2026-04-01,8\n"
    assert "--replace" in shop.ingest("calls", mended, name="calls.csv", code=1).err
    shop.ingest("calls", mended, "--replace", name="calls.csv")
    assert shop.collected("calls", "minutes") == [(1,), (5,), (5,), (8,)]
    assert "--add" in shop.ingest("calls", "day,minutes\n,9\n", name="calls.csv", code=1).err


def test_defaults_and_a_key_with_empty_parts_take_only_a_declaration(shop):
    columns = {"day": "date", "spend": "money", "channel": "text", "campaign": "text", "currency": "currency"}
    rules = """
        key = ["day", "channel", "campaign"]
        may_be_empty = ["campaign"]
        ignore_case = ["campaign"]
        required = ["spend"]
        defaults = { channel = "paid", clicks = 0 }
        time = "day"
        partition = "month"
        amount = "spend"
    """
    shop.configure(declare("costs", columns | {"clicks": "integer"}, rules))
    shop.ingest("costs", "day,spend,campaign,currency,clicks\n2026-03-01,10,Spring,eur,4\n2026-04-01,5,,eur,\n")
    later = (
        "day,spend,channel,campaign\n2026-03-01,12,paid,SPRING\n2026-04-01,6,,\n2026-04-01,1,email,\n2026-04-02,,,\n"
    )
    assert "1 loaded, 2 replaced (spend +3.00 EUR)" in shop.ingest("costs", later, code=3).out
    assert shop.collected("costs", "day, channel, spend, clicks") == [
        (date(2026, 3, 1), "paid", 12, 4),
        (date(2026, 4, 1), "email", 1, 0),
        (date(2026, 4, 1), "paid", 6, 0),
    ]


def test_a_row_of_totals_is_not_loaded_and_free_text_is_no_label(shop):
    shop.configure(TICKETS)
    rows = "ticket_id,subject,minutes\nt1,a,10\nt2,b,20\nt3,Total,30\nTotal,,60\n"
    assert "3 loaded, 0 already known, 0 rejected" in shop.ingest("tickets", rows).out
    assert "looks like a row of totals" in shop.ingest("tickets", HEADER + "t4,,1\nTotal,,7\n", code=3).err
    assert "rounded it" in shop.ingest("tickets", HEADER + "1.23457E+11,,1\n", code=3).err


def test_a_repeated_header_is_no_row_even_where_all_is_text(shop):
    shop.configure(declare("tags", {"tag": "text", "colour": "text"}, 'key = ["tag"]'))
    assert "2 loaded, 0 already known, 0 rejected" in shop.ingest("tags", "Tag,Colour\na,red\nTag,Colour\nTag,b\n").out


def test_records_come_over_http_and_go_to_the_webhook(shop, monkeypatch):
    received = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    monkeypatch.setenv("FOOTFALL_TOKEN", token := "0123456789")
    receiver, port = HTTPServer(("127.0.0.1", 0), Receiver), free_port()
    shop.callback(receiver.server_close)
    shop.configure(
        TICKETS + f'[plugins.webhook]\nurl = "http://127.0.0.1:{receiver.server_port}"\nentities = ["tickets"]'
    )
    workspace = shop.enter_context(closing(Workspace(shop.root)))
    workspace.create()
    with Endpoint(workspace, str(port)).serving(on_commit=lambda: None):
        url, headers = f"http://127.0.0.1:{port}/sources/tickets", {"Authorization": f"Bearer {token}"}
        answer = requests.post(url, json={"ticketId": "t1", "minutes": 1.125}, headers=headers, timeout=120)
    assert (answer.status_code, answer.json()["loaded"]) == (202, 1)
    threading.Thread(target=receiver.handle_request, daemon=True).start()
    deliver(workspace, WEBHOOK, wait=True)
    assert [(each["entity"], each["records"]) for each in received] == [
        ("tickets", [{"ticket_id": "t1", "minutes": "1.1250000000"}])
    ]


def test_names_may_be_words_of_sql_or_of_footfalls_own_queries(shop):
    names = [
        "select",
        "group",
        "fingerprint",
        "content",
        "version",
        "side",
        "outcome",
        "value",
        "cell",
        "day",
        "key",
        "place",
        "label",
        "2fa",
        "größe",
    ]
    columns = dict.fromkeys(names, "text") | {"from": "date", "amount": "number", "discount_note": "text"}
    shop.configure(declare("order", columns, f'key = {json.dumps(names, ensure_ascii=False)}\ntime = "from"'))
    row = dict.fromkeys(names, "it's") | {"from": "2026-03-01", "amount": "1", "discount_note": "OFF10"}
    shop.ingest("order", [row], name="a.csv")
    assert "1 replaced" in shop.ingest("order", [row | {"amount": "2"}], name="a.csv").out
    assert shop.collected("order", '"select", größe, amount, discount_note') == [("it's", "it's", 2, "OFF10")]


def test_a_changed_type_converts_the_stored_rows_or_changes_nothing(shop):
    def redeclare(**types):
        columns = {"ticket_id": "text", "minutes": "number"} | types
        shop.configure(declare("tickets", columns, 'key = ["ticket_id"]'))
        return read_landing(shop)

    redeclare()
    shop.ingest("tickets", "ticket_id;minutes;cost;due\nt1;1,5;1.200,50;13.03.2026\nt2;20;7;01.04.2026\n")
    shop.ingest("tickets", "ticket_id,minutes\nt2,30\n")
    assert "now follow" in redeclare(cost="number", due="date").notes[0]
    expected = [("t1", Decimal("1.5"), Decimal("1200.5"), date(2026, 3, 13)), ("t2", 30, 7, date(2026, 4, 1))]
    assert shop.collected("tickets", "ticket_id, minutes, cost, due") == expected

    shop.land("tickets", "ticket_id,minutes\nt3,4\n")
    (refusal,) = redeclare(minutes="integer", cost="number", due="date").refused.values()
    assert 'line 2: minutes: "1.5000000000" is not a whole number' in refusal
    assert "cannot follow" in shop.ingest("tickets", "ticket_id\nt4\n", code=1).err
    assert shop.collected("tickets", "ticket_id, minutes, cost, due") == expected

    assert redeclare(minutes="text", due="timestamp").loaded == 1
    assert shop.collected("tickets", "minutes, cost") == [("1.5", "1200.5"), ("30", "7"), ("4", None)]
    shop.ingest("tickets", "ticket_id,due\nt3,2026-05-01 12:00\n")
    assert "would lose" in next(iter(redeclare(minutes="text", due="date").refused.values()))


def test_a_changed_key_is_applied_to_every_version_and_a_removed_entity_keeps_its_rows(shop):
    columns = {"sku": "text", "store": "text", "units": "integer", "shelf": "text"}
    shop.configure(declare("stock", columns, 'key = ["sku"]'))
    north = shop.file("sku,store,units\na,north,1\n")
    shop("ingest", "stock", north)
    shop.ingest("stock", "sku,store,units\na,south,2\n")
    assert shop.collected("stock", "units") == [(2,)]

    shop.configure(declare("stock", columns, 'key = ["sku", "shelf"]'))
    assert "shelf is empty" in next(iter(read_landing(shop).refused.values()))
    shop.configure(declare("stock", columns, 'key = ["sku", "store"]'))
    assert "There were 1, and now there are 2" in read_landing(shop).notes[0]

    shop.configure("")
    assert shop.collected("stock", "store, units, shelf") == [("north", 1, None), ("south", 2, None)]
    shop("ingest", "stock", north, "--undo")
    assert shop.collected("stock", "store") == [("south",)]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (declare("orders", {"a": "text"}), "is built in"),
        (declare("ga4", {"a": "text"}), "is a ready source"),
        (declare("rejects", {"a": "text"}), "Footfall's own tables"),
        (declare("tickets_versions", {"a": "text"}), "Footfall's own tables"),
        (declare('"../x"', {"a": "text"}), "starts with a letter"),
        (declare("t", {"a": "float"}), 'entities.t.columns.a: "float" is not a type. Choose from: text, integer'),
        (declare("t", {"Opened At": "date"}), 'as "opened_at"'),
        (declare("t", {"_row_id": "text"}), 'as "row_id"'),
        (declare("t", {"a_b": "text", "ab": "text"}), "same heading"),
        (declare("t", {"ticket_id": "text"}, 'key = ["ticketid"]'), 'key: "ticketid" is not in columns'),
        (declare("t", {"a": "text", "updated_at": "text"}, 'key = ["a"]'), "which row of a key is the latest"),
        (declare("t", {"a": "text", "n": "integer"}, 'defaults = { n = "x" }'), "defaults: n is of the type"),
        (declare("t", {"a": "text"}, 'partition = "day"'), "partition needs time"),
        (declare("t", {"a": "text"}, 'keys = ["a"]'), 'unknown key "keys"'),
        (TICKETS + '[sources.desk]\nentity = "ticket"', 'sources.desk.entity: "ticket" is not an entity. Did you'),
        (TICKETS + '[sources.tickets.columns]\nminute = "M"', 'sources.tickets: unknown column "minute"'),
        ('[plugins.webhook]\nurl = "http://127.0.0.1"\nentities = ["tickets"]', '"tickets" is not an entity'),
    ],
)
def test_a_wrong_declaration_is_named(tmp_path, settings, said):
    (tmp_path / "footfall.toml").write_text(settings)
    with pytest.raises(FootfallError) as error:
        read_settings(tmp_path)
    assert said in str(error.value)


def test_the_built_in_declarations_pass_the_checks_of_a_users():
    built_in = tomllib.loads(files("footfall.entities").joinpath("built_in.toml").read_text())["entities"]
    for name, declaration in built_in.items():
        for reserved in ("amount_sql", "alternatives", "first_row_wins", "has_corrections", "on_forget"):
            declaration.pop(reserved, None)
        assert Declaration.model_validate(declaration).entity(name).required == ENTITIES[name].required
