"""`footfall live` as a real process: landing files, the HTTP endpoint, plug-ins, and a clean stop."""

import gzip
import json
import signal

import requests

from helpers import eventually, free_port, json_lines, view

SESSIONS = "select count(*) from fct_sessions"
TOKEN = "a-token-for-tests"
RECORDER = """
from pathlib import Path
from footfall.plugins import hookimpl

@hookimpl
def records_collected(records):
    with Path(__file__).with_suffix(".txt").open("a") as file:
        print(*records["visitor_id"].to_pylist(), file=file)
"""
STUCK = (
    "import time\nfrom footfall.plugins import hookimpl\n\n@hookimpl\ndef records_collected():\n    time.sleep(3600)\n"
)


def test_live_publishes_what_lands_beside_other_runs_and_stops_cleanly(shop):
    settings = '[plugins]\nmodules = ["a_stuck_plugin", "recorder"]\n'
    shop.configure(settings)
    (shop.root / "recorder.py").write_text(RECORDER)
    (shop.root / "a_stuck_plugin.py").write_text(STUCK)
    live = shop.start_live(is_cold=True)
    assert "already running" in shop("live", code=1).err

    shop.land("events", [view("2024-01-01 10:00", "a", contact_id="c")])
    eventually(lambda: shop.value(SESSIONS) == 1, log=live.log)
    eventually(lambda: (shop.root / "recorder.txt").read_text() == "a\n", log=live.log)
    eventually(lambda: shop.rows("select contact_id, visits from contact_profiles") == [("c", 1)], log=live.log)

    shop.configure("not toml")
    eventually(lambda: "not valid TOML" in live.log.read_text(), log=live.log)
    shop.configure(settings)
    terminal = shop.start_dbt("run", is_cold=True)
    landed = 1
    while terminal.poll() is None:
        landed += 1
        shop.land("events", [view("2024-01-01 10:00", f"v{landed}")])
        eventually(lambda count=landed: shop.value(SESSIONS) == count, log=live.log)
    assert terminal.returncode == 0, terminal.log.read_text()
    assert shop.value("select visits from traffic_daily where dimension = 'total'") == landed

    live.send_signal(signal.SIGTERM)
    assert live.wait(400) == 0
    assert "Traceback" not in live.log.read_text()
    assert shop.status()["running"] == []
    assert any(item["key"].startswith("a_stuck_plugin/") for item in shop.pool())


def test_the_endpoint_commits_before_it_accepts_and_says_why_it_refuses(shop):
    assert "FOOTFALL_TOKEN" in shop("live", "--listen", "0", code=2).err
    shop.configure("[live]\nmax_body_mb = 0.25")
    port = free_port()
    live = shop.start_live("--listen", port, FOOTFALL_TOKEN=TOKEN)
    assert f"http://127.0.0.1:{port}/" in live.log.read_text()

    def post(body, source="events", token=TOKEN, **headers):
        answer = requests.post(
            f"http://127.0.0.1:{port}/sources/{source}",
            body,
            headers={"Authorization": f"Bearer {token}", **headers},
            timeout=120,
        )
        return answer.status_code, answer.json()

    one = json_lines(view("2024-01-01 10:00", "a"))
    assert post(one, token="wrong")[0] == post(one, token="")[0] == 401
    for body, source, cause in [
        (one, "evnts", 'Did you mean "events"?'), (b"", "events", "is empty"), ('{"occurred_at": ', "events", "no valid JSON"),
        ('{"page": "/"}', "events", "no column occurred_at"), (json_lines(view("never")), "events", "Every record was rejected"),
        (gzip.compress(one.encode())[:-6], "events", "truncated"), (gzip.compress(gzip.compress(one.encode())), "events", "Send JSON"),
    ]:  # fmt: skip
        status, answer = post(body, source)
        assert (status, cause in answer["error"]) == (400, True), answer
    large = (one * 10_000).encode()
    assert (
        post(large)[0] == post(iter([large]))[0] == post(gzip.compress(large), **{"Content-Encoding": "gzip"})[0] == 413
    )

    assert post(gzip.compress(one.encode()), **{"Content-Encoding": "gzip"})[1]["loaded"] == 1
    assert post(one)[1]["already_known"] == 1

    def order(status, key=None):
        line = {"order_id": "o", "line_id": 1, "ordered_at": "2024-01-01", "revenue": 5, "status": status}
        return post(json.dumps(line), "order_items", **({"Idempotency-Key": key} if key else {}))

    assert [order(status)[1]["replaced"] for status in ("confirmed", "cancelled", "confirmed")] == [0, 1, 1]
    first = order("cancelled", "key")[1]
    order("confirmed")
    assert order("cancelled", "key")[1] == {**first, "replaced": 0, "already_known": 1}
    assert order("refunded", "key")[0] == 422
    assert shop.collected("order_items", "status") == [("confirmed",)]

    eventually(lambda: shop.value(SESSIONS) == 1, log=live.log)
    status, answer = post(json.dumps([view("2024-01-01 10:00", "b"), view("never")]))
    live.kill()
    assert (status, answer["loaded"], answer["rejects"][0]["line"]) == (202, 1, 2)
    live.wait()
    shop("run")
    assert shop.value(SESSIONS) == 2
    assert TOKEN not in live.log.read_text()
