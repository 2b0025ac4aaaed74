"""Plug-ins hear of every record at least once, and their failures lose and block nothing."""

import hashlib
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from footfall.plugins import outbox, registry
from footfall.workspace import Workspace
from helpers import view


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.calls.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.answers.pop(0) if server.answers else 204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.answers = [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_webhook_gets_every_record_signed_and_goes_on_where_it_failed(shop, receiver, monkeypatch):
    monkeypatch.setenv("FOOTFALL_WEBHOOK_SECRET", "key")
    shop.configure(f'[plugins.webhook]\nurl = "http://127.0.0.1:{receiver.server_port}/secret-path"')
    receiver.answers = [204, 503]
    shop.land("events", [view("2024-01-01 10:00", f"v{number}") for number in range(6000)])
    error = shop("run", code=3).err
    assert "answered 503" in error
    assert "secret-path" not in error
    assert shop.value("select count(*) from fct_sessions") == 6000

    workspace = Workspace(shop.root)
    with workspace.ledger.write() as tx:
        outbox.contacts_forgotten(workspace.settings, ["c1"], ["v1"]).queue(tx)
    shop("run")
    first, failed, forgotten, repeated = (json.loads(body) for _, body in receiver.calls)
    assert failed == repeated
    assert len({record["visitor_id"] for record in first["records"] + repeated["records"]}) == 6000
    assert first["records"][0]["occurred_at"] == "2024-01-01T10:00:00+00:00"
    assert (forgotten["event"], forgotten["contact_ids"]) == ("contacts_forgotten", ["c1"])
    headers, body = receiver.calls[0]
    assert headers["X-Footfall-Signature"] == "sha256=" + hmac.new(b"key", body, hashlib.sha256).hexdigest()
    assert shop.pool() == []


def test_a_plugin_found_by_entry_point_keeps_its_calls_while_it_cannot_even_load(shop, tmp_path, monkeypatch):
    metadata = tmp_path / "site" / "crm_sync-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: crm-sync\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[footfall]\ncrm = crm_sync\n")
    module = metadata.with_name("crm_sync.py")
    module.write_text("raise RuntimeError('not configured')")
    monkeypatch.syspath_prepend(metadata.parent)
    monkeypatch.setattr(registry, "_installed", registry._installed.__wrapped__)
    shop.configure("[processing]\nmax_attempts = 1")

    shop.land("contacts", "contact_id\nc1\n")
    assert "not configured" in shop("run", code=3).err
    assert [item["state"] for item in shop.pool()] == ["dead letter"]
    module.write_text(
        "from footfall.plugins import hookimpl\nseen = []\n\n@hookimpl\ndef records_collected(entity, records):\n"
        "    seen.append((entity, records['contact_id'].to_pylist()))\n"
    )
    shop("pool", "retry")
    assert __import__("crm_sync").seen == [("contacts", ["c1"])]
