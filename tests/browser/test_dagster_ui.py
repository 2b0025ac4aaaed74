"""`footfall ui` in Chromium: its buttons, and its guard beside another origin and a plain server on its run queue."""

import contextlib
import json
import os
import signal
import socket
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

import pytest
import requests

from helpers import eventually, free_port, view
from servers import DagsterServer

RUNS = '{ runsOrError(filter: {pipelineName: "forget"}) { ... on Runs { results { id } } } }'
ALL_RUNS = "{ runsOrError { ... on Runs { results { status jobName } } } }"
BACKFILLS = "{ partitionBackfillsOrError { ... on PartitionBackfills { results { status } } } }"
ASSETS = "{ assetNodes { assetKey { path } staleStatus assetMaterializations(limit: 1) { runId } } }"
DAY_STATUS = 'query ($day: String) { assetNodes(assetKeys: {path: ["fct_sessions"]}) { staleStatus(partition: $day) } }'
TODAY = datetime.now(UTC).date()
YESTERDAY = TODAY - timedelta(days=1)
SETTINGS = f'[tasks]\nmodules = ["my_tasks"]\n[dagster]\nfirst_day = {YESTERDAY}\nfirst_export_day = {TODAY}\n'
FORGET_ANN = """mutation { launchRun(executionParams: {
    selector: {repositoryLocationName: "footfall.definitions", repositoryName: "__repository__", jobName: "forget"},
    runConfigData: "{ops: {erase: {config: {forget_contact_ids: [ann]}}}}"}) { __typename } }"""
OPENS_A_SOCKET = """url => new Promise(done => {
    const socket = new WebSocket(url.replace("http", "ws") + "/graphql", "graphql-ws");
    socket.onopen = () => done(true);
    socket.onerror = () => done(false);
})"""
SENDS_BLINDLY = """async ([url, body]) => {
    await fetch(url, {mode: "no-cors", method: "POST", body, headers: {"Content-Type": "text/plain"}});
    await fetch(url, {mode: "no-cors"});
}"""
ENDLESS_TASK = """
import os, pathlib, time
from footfall.tasks import task

@task("contacts")
def endless(contacts, context):
    pathlib.Path(os.environ["FOOTFALL_WORKSPACE"], "task.pid").write_text(str(os.getpid()))
    time.sleep(3600)
"""


def forgetting(contact, **more):
    return {"ops": {"erase": {"config": {"forget_contact_ids": [contact], **more}}}}


def processes_in(session):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, its_session = path.read_text().rpartition(")")[2].split()[:4]
            found += [path.parent] * (int(its_session) == session and state != "Z")
    return found


def ports_of(session):
    files = set()
    for process in processes_in(session):
        with contextlib.suppress(OSError):
            files |= {os.path.basename(os.path.realpath(fd)) for fd in (process / "fd").iterdir()}
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
    return {int(row[1].partition(":")[2], 16) for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in files}


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
def test_its_buttons_work_only_its_own_pages_or_the_secret_erase_and_sigterm_ends_everything(shop, page, tmp_path):
    shop.ingest("contacts", "contact_id\nann\nbob\ncy\n")
    (shop.root / "my_tasks.py").write_text(ENDLESS_TASK)
    shop.configure(SETTINGS)
    shop.land("events", [view(f"{YESTERDAY} 10:00", plan="gold")])
    shop.land("order_items", f"ordered_at,customer_id,revenue\n{YESTERDAY},cy,5\n")
    ui = DagsterServer(shop, "footfall", "ui")
    ui.wait_until_ready()
    assert ui.ask("{ shouldShowNux }") is False, "dagster.yaml was not read"
    use_the_buttons(shop, page, ui)
    erase_from_everywhere(shop, page, ui, tmp_path)
    stop_during_a_run(shop, ui)
    assert "Warning" not in ui.process.log.read_text()


def use_the_buttons(shop, page, ui):
    def until(condition):
        eventually(condition, 400, ui.process.log, pause=1)

    def click(path, *buttons):
        """Then waits until all that this has started has ended."""
        before = len(ui.ask(ALL_RUNS)["results"])
        page.goto(f"{ui.url}/{path}")
        for name in buttons:
            page.get_by_role("button", name=name).last.click()
        until(lambda: len(ui.ask(ALL_RUNS)["results"]) > before)
        page.goto("about:blank")
        until(is_idle)

    def is_idle():
        statuses = {each["status"] for query in (BACKFILLS, ALL_RUNS) for each in ui.ask(query)["results"]}
        assert statuses.isdisjoint({"FAILURE", "CANCELED", "COMPLETED_FAILED"}), ui.process.log.read_text()[-4000:]
        return statuses <= {"SUCCESS", "COMPLETED_SUCCESS"}

    until(lambda: shop.rows("select visits, revenue from contact_profiles where contact_id = 'cy'") == [(0, 5)])
    shop.land("events", [view(f"{TODAY} 00:00", "w", plan="free")])
    until(lambda: shop.value("select count(*) from fct_sessions") == 2 and is_idle())
    assert ui.ask(DAY_STATUS, day=str(YESTERDAY)) == [{"staleStatus": "FRESH"}]

    click("asset-groups/", "Materialize all", "Launch backfill")
    assert ui.ask(BACKFILLS)["results"] == [{"status": "COMPLETED_SUCCESS"}]
    assert (shop.root / f"exports/{TODAY}/_SUCCESS").exists()

    def not_green():
        nodes = ui.ask(ASSETS)
        return {
            n["assetKey"]["path"][0] for n in nodes if n["staleStatus"] != "FRESH" or not n["assetMaterializations"]
        }

    until(lambda: not_green() == {"rebuild_cursor", "secondary_target"})
    click("assets/fct_sessions?view=checks", "Execute all")

    shop.configure(SETTINGS + '[processing]\ncursor_rows = 1\n[traffic.dimensions.plan]\nkey = "plan"')
    for job in ("rebuild", "switch"):
        click(f"locations/footfall.definitions/jobs/{job}/playground", "Launch Run")
    assert shop.value("select count(*) from traffic_daily where dimension = 'plan'") == 2


def erase_from_everywhere(shop, page, ui, tmp_path):
    other = f"http://127.0.0.1:{free_port()}"
    site = shop.start("python", "-m", "http.server", "-b", "127.0.0.1", other.rpartition(":")[2], cwd=shop.inputs)
    (shop.inputs / "index.html").write_text(f'<a href="{ui.url}/runs">Runs</a><iframe src="{ui.url}"></iframe>')
    eventually(lambda: requests.get(other, timeout=60), log=site.log)
    page.goto(other)
    assert "Dagster" not in page.frames[1].content()
    erasing = f"{ui.url}/graphql?{urlencode({'query': FORGET_ANN})}"
    page.evaluate(SENDS_BLINDLY, [erasing, json.dumps({"query": FORGET_ANN})])
    assert not page.evaluate(OPENS_A_SOCKET, ui.url)
    assert requests.post(erasing, headers={"Host": "elsewhere.example"}, timeout=60).status_code == 403
    assert requests.get(erasing, timeout=60).status_code == 403
    assert ui.ask(RUNS)["results"] == []

    page.get_by_role("link", name="Runs").click()
    page.wait_for_url(f"{ui.url}/runs")
    assert page.evaluate(OPENS_A_SOCKET, ui.url)
    page.goto(
        f"{ui.url}/locations/footfall.definitions/jobs/forget/playground/setup?{urlencode({'config': json.dumps(forgetting('ann'))})}"
    )
    page.get_by_role("button", name="Launch Run").click()
    # The run's log arrives over the websocket.
    page.get_by_text("RUN_ENQUEUED").first.wait_for()
    page.goto("about:blank")
    (run,) = ui.ask(RUNS)["results"]
    assert ui.outcome({"run": run})[0] == "SUCCESS"
    assert shop.collected("contacts", "contact_id") == [("bob",), ("cy",)]

    # Dagster would take the workspace's own name for a pattern.
    (home := tmp_path / "home").symlink_to(shop.root / "state/dagster")
    plain = DagsterServer(shop, "dagster-webserver", "-m", "footfall.definitions", DAGSTER_HOME=str(home))
    plain.wait_until_ready()
    status, messages = plain.outcome(plain.launch("forget", forgetting("bob")))
    assert (status, "state/forget.secret" in messages) == ("FAILURE", True)
    assert shop.collected("contacts", "contact_id") == [("bob",), ("cy",)]
    secret = (shop.root / "state/forget.secret").read_text()
    launched = plain.launch("forget", forgetting("bob", secret=secret))
    assert (shop.root / "state/forget.secret").read_text() != secret
    assert plain.outcome(launched)[0] == "SUCCESS"
    assert shop.collected("contacts", "contact_id") == [("cy",)]
    plain.process.terminate()


def stop_during_a_run(shop, ui):
    ui.launch("task_endless")
    session = os.getsid(int(eventually((shop.root / "task.pid").read_text, 400, ui.process.log, pause=1)))
    assert ports_of(session) == {ui.port}
    ui.process.send_signal(signal.SIGTERM)
    assert ui.process.wait(120) == 0
    eventually(lambda: not processes_in(session), log=ui.process.log)


def test_a_taken_port_is_named(shop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in shop("ui", "--port", taken.getsockname()[1], code=1).err
