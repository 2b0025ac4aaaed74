"""Times the report pages of a workspace in Chromium, and prints the seconds as JSON.

    python benchmarks/pages.py WORKSPACE

The clock runs until every table and chart is drawn.

- `start`: from the command until the server listens.
- `first_ever`: a new server, and a browser that has yet to fetch and compile Streamlit and Plotly.
- `cold`: a new server, and a new tab of that browser.
- `warm`: the median of three returns to the page by its link.
- `new_choices`: what the server has not seen, such as a combination of filters, a longer period or another customer.
"""

import argparse
import json
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import BrowserContext, Page, sync_playwright

from footfall.storage.publish import open_reports
from footfall.workspace import Workspace
from funnels import STEPS

IS_DRAWN = """() => document.querySelector("[data-shown]")?.dataset.shown === location.search
    && document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"]')
    && [...document.querySelectorAll('[class*="st-key-chart_"]')].every((chart) => chart.querySelector(".main-svg"))"""
FOLLOW = "search => { history.pushState(null, '', search); dispatchEvent(new PopStateEvent('popstate')) }"
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
Values = dict[str, object]


def choices(root: Path) -> dict[str, dict[str, Values]]:
    """For each page, choices that its server has not seen. Filters take the workspace's own commonest values."""
    with open_reports(Workspace(root)) as db:

        def commonest(dimension: str) -> str:
            query = (
                "select dimension_key from traffic_daily where dimension = ? group by all order by sum(visits) desc, 1"
            )
            return (db.execute(query, [dimension]).fetchone() or ["(none)"])[0]

        channel, device, page, goal = map(commonest, ("channel", "device", "page", "goal"))
        second = db.execute("select customer_id from customer_insights order by revenue desc limit 1 offset 1")
        customer: dict[str, Values] = {"other_customer": {"customer": row[0]}} if (row := second.fetchone()) else {}
    wide = [f"channel!={channel}"]
    combinations = {
        "one_attribute": wide,
        "two_attributes": [f"channel={channel}", f"device!={device}"],
        "attributes_and_page": [*wide, f"device={device}", f"page~{page}"],
        "page_and_goal": [f"page!={page}", f"goal={goal}"],
        # These keep nearly all visits, which is the most work.
        "nearly_all_visits": ["page~/", "country!=XX"],
        "five_filters": ["page~1", "page!~9", "goal!=unknown", "event.type=page_view", "browser!=unknown"],
    }

    def filtered(**values: str) -> dict[str, Values]:
        """On the page's own dates, and then on 90 days. One more filter makes each combination a new one."""
        return {
            " ".join([*values.values(), name, days or "usual"]): values
            | {"where": [*where, f"os!={'-'.join([*values.values(), name, days])}"]}
            | ({"days": days} if days else {})
            for days in ("", "90")
            for name, where in combinations.items()
        }

    filters: dict[str, Values] = {"unfiltered 90": {"days": "90"}, **filtered()}
    return {
        "traffic": filters
        | filtered(dimension="entry_page")
        | filtered(dimension="page")
        | filtered(dimension="page", metric="visitors")
        | {"what_changed": {"explain": "conversions_per_visit"}},
        "paths": filters | filtered(around=page),
        "funnels": filters,
        "retention": filters,
        "marketing": filters,
        "experiments": {},
        "customers": {"one_class": {"class": "B"}},
        "customer": customer,
        "portfolio": customer,
        "operations": {},
    }


@contextmanager
def server(root: Path, port: int) -> Iterator[str]:
    command = [sys.executable, "-m", "footfall", "--workspace", str(root), "dashboard", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            if not (process.stdout and process.stdout.readline()):
                sys.exit("The dashboard did not start.")
            url = f"http://127.0.0.1:{port}"
            build_opener(ProxyHandler({})).open(f"{url}/_stcore/health").close()
            yield url
        finally:
            process.terminate()


def seconds(page: Page, action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    page.wait_for_function(IS_DRAWN)
    spent = time.perf_counter() - began
    if failures := page.locator('.notice.error, [data-testid="stException"]').all_text_contents():
        sys.exit(f"{page.url} failed: {failures[0]}")
    return round(spent, 2)


def time_page(browser: BrowserContext, root: Path, name: str, others: dict[str, Values]) -> dict[str, object]:
    start: Values = {"page": name, **({"step": STEPS} if name == "funnels" else {})}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with server(root, port) as url, browser.new_page() as page:
        first_ever = seconds(page, lambda: page.goto(f"{url}/?{urlencode(start, doseq=True)}"))
    began = time.perf_counter()
    with server(root, port) as url, browser.new_page() as page:
        listening = round(time.perf_counter() - began, 1)

        def follow(**values: object) -> float:
            return seconds(page, lambda: page.evaluate(FOLLOW, f"?{urlencode(values, doseq=True)}"))

        cold = seconds(page, lambda: page.goto(f"{url}/?{urlencode(start, doseq=True)}"))
        has_data = not page.locator(".empty").count()
        warm = []
        for _ in range(3):
            follow(page="traffic" if name == "operations" else "operations")
            warm.append(follow(**start))
        times = {"start": listening, "first_ever": first_ever, "cold": cold, "warm": statistics.median(warm)}
        new = {label: follow(**start, **values) for label, values in others.items()}
        return {**times, "new_choices": new, "has_data": has_data}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    root = parser.parse_args().workspace
    if not Workspace(root).reporting.exists():
        sys.exit(f"Nothing is published in {root}. Run `footfall run` there first.")
    if not (chromium := shutil.which("chromium")):
        sys.exit("Chromium is not on PATH.")
    with TemporaryDirectory() as profile, sync_playwright() as playwright:
        # A profile on disk, since a private one does not keep large scripts. Each port has a cache of its own.
        browser = playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium, args=QUIET_BROWSER, viewport={"width": 1366, "height": 768}
        )
        browser.set_default_timeout(120_000)
        times = {name: time_page(browser, root, name, others) for name, others in choices(root).items()}
        browser.close()
    print(json.dumps(times, indent=2))


if __name__ == "__main__":
    main()
