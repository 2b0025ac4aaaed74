import csv
import os
import re
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from helpers import eventually, free_port

QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
IS_SHOWN = """() => {
    const shown = document.querySelector("[data-shown]")?.dataset.shown;
    const sorted = (search) => JSON.stringify([...new URLSearchParams(search)].filter((pair) => pair[1]).sort());
    return shown && sorted(shown) === sorted(location.search)
        && document.querySelector('[data-test-script-state="notRunning"]')
        && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
}"""


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, else the one that Playwright has installed. It brings its own memory allocator."""
    env = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or playwright.chromium.executable_path
        assert Path(chromium).exists(), "Chromium is missing. Run `make servers`."
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER, env=env)


@pytest.fixture
def page(browser):
    page = new_page(browser, 1500, 900)
    yield page
    page.close()


@pytest.fixture(scope="module")
def serve(browser):
    """Starts `footfall dashboard` on a shop, and gives a reader of its pages."""
    return lambda shop: Reader(shop, new_page(browser, 1366, 768))


def new_page(browser, width, height):
    page = browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce")
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
    page.set_default_timeout(400_000)
    return page


class Reader:
    """Uses the report pages as a person does."""

    def __init__(self, shop, page):
        self.shop, self.page, self.port = shop, page, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.requests, self.errors = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("dialog", lambda dialog: (self.errors.append("a script ran"), dialog.dismiss()))
        self.server = shop.start("footfall", "dashboard", "--port", self.port, is_cold=True)
        assert self.url in eventually(self.server.log.read_text)

    def load(self, **values):
        self.page.goto(f"{self.url}/?{urlencode(values, doseq=True)}")
        self.settle()

    def open(self, page, **values):
        """Like Back and Forward, which spares loading Streamlit again."""
        if not self.page.url.startswith(self.url):
            self.load(page=page, **values)
            return
        search = "?" + urlencode({"page": page, **values}, doseq=True)
        self.page.evaluate(
            "to => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')) }", search
        )
        self.settle()

    def settle(self):
        self.page.wait_for_function(IS_SHOWN, polling=50)
        # Charts are drawn again a moment after the page that holds them.
        self.page.evaluate("() => new Promise(done => requestIdleCallback(() => done()))")
        assert not self.page.get_by_test_id("stException").count(), self.server.log.read_text()[-4000:]

    def do(self, action):
        """Something that changes the address."""
        before = self.page.url
        action()
        self.page.wait_for_function("before => location.href !== before", arg=before)
        self.settle()

    def click(self, name, within="body"):
        self.do(self.page.locator(within).get_by_role("link", name=name, exact=True).first.click)

    def sort(self, table, heading):
        self.do(self.page.locator(f"[data-table={table}] th a").get_by_text(heading, exact=True).click)

    def choose(self, filter_, option):
        box = self.page.locator(f".st-key-filter_{filter_} input")
        box.click()
        box.fill(option)
        self.do(self.page.get_by_role("option", name=option, exact=True).click)
        # A list that takes several values stays open.
        self.page.mouse.click(5, 5)

    def type(self, filter_, text):
        box = self.page.locator(f".st-key-filter_{filter_} input")
        self.do(lambda: (box.fill(text), box.press("Enter")))

    @property
    def address(self):
        return {name: ",".join(values) for name, values in parse_qs(urlsplit(self.page.url).query).items()}

    def text(self, selector):
        return "\n".join(self.page.locator(selector).all_text_contents())

    def cards(self, part="value"):
        script = (
            "(cards, part) => cards.map(c => ['.label', '.' + part].map(each => c.querySelector(each).textContent))"
        )
        return dict(self.page.eval_on_selector_all(".card", script, part))

    def table(self, name, *headings):
        script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        head, *rows = self.page.eval_on_selector_all(f"[data-table={name}] tr", script) or [headings]
        return [tuple(row[head.index(heading)] for heading in headings) for row in rows]

    def chart(self, name):
        """Its traces, once it is drawn."""
        script = "name => document.querySelector(`.st-key-chart_${name} .js-plotly-plot`)?.data"
        return self.page.wait_for_function(script, arg=name).json_value()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.locator(f".st-key-download_{name} button").click()
        with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
