import csv
import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from helpers import Shop, eventually, free_port

QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    # Playwright's own way to block requests would turn the cache off.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
]
IS_SHOWN = """() => {
    const shown = document.querySelector("[data-shown]")?.dataset.shown;
    const sorted = (search) => JSON.stringify([...new URLSearchParams(search)].filter((pair) => pair[1]).sort());
    return shown && sorted(shown) === sorted(location.search)
        && document.querySelector('[data-test-script-state="notRunning"]')
        && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
}"""
SERVE = "import pathlib, sys; from footfall.dashboard.server import serve; serve(pathlib.Path(sys.argv[1]), {}, print)"
DESKTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="package")
def browser():
    """The system's Chromium, else the one that Playwright has installed. It brings its own memory allocator."""
    env = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or playwright.chromium.executable_path
        assert Path(chromium).exists(), "Chromium is missing. Run `make servers`."
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER, env=env)


@pytest.fixture
def page(browser):
    page = new_page(browser, {"width": 1500, "height": 900})
    yield page
    page.close()


@pytest.fixture(scope="package")
def demo_reader(browser, demo):
    """Reads the demo company through `footfall dashboard`. Its tests join the xdist group `demo`."""
    port = free_port()
    server = demo.start("footfall", "dashboard", "--port", port, is_cold=True)
    yield Reader(demo, Tab(browser, server, port))
    server.terminate()


@pytest.fixture(scope="package")
def serve(browser, tmp_path_factory):
    """Gives a reader of any shop's pages. All use one tab and one server, whose workspace is a link to the shop."""
    with Shop(tmp_path_factory.mktemp("served") / "link") as host:
        port = free_port()
        tab = Tab(browser, host.start("python", "-uc", SERVE.format(port), host.root), port)
        yield lambda shop: Reader(shop, tab, host.root)


def new_page(browser, size):
    page = browser.new_page(viewport=size, reduced_motion="reduce")
    page.set_default_timeout(400_000)
    return page


class Tab:
    """A server, and the browser's tab on it. Each takes seconds to start, so tests share them."""

    def __init__(self, browser, server, port):
        self.server, self.port, self.url = server, port, f"http://127.0.0.1:{port}"
        self.page = page = new_page(browser, DESKTOP)
        self.requests, self.errors = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("dialog", lambda dialog: (self.errors.append("a script ran"), dialog.dismiss()))
        assert self.url in eventually(server.log.read_text)


class Reader:
    """Uses the report pages as a person does."""

    def __init__(self, shop, tab, link=None):
        self.shop, self._link = shop, link
        self.page, self.server, self.port, self.url = tab.page, tab.server, tab.port, tab.url
        self.requests, self.errors = tab.requests, tab.errors
        self.errors.clear()

    def load(self, **values):
        """As from a bookmark. It takes seconds longer than `open`."""
        self._point_at_shop()
        self.page.goto(f"{self.url}/?{urlencode(values, doseq=True)}")
        self.settle()

    def open(self, page, **values):
        """Like Back and Forward, which spares loading Streamlit again."""
        if not self.page.url.startswith(self.url):
            self.load(page=page, **values)
            return
        self._point_at_shop()
        search = urlencode({"page": page, **values}, doseq=True)
        if parse_qs(search) == parse_qs(urlsplit(self.page.url).query):
            # Otherwise the page as it was would pass for the answer.
            self._go(f"{search}&again=1")
        self._go(search)

    def _go(self, search):
        self.page.evaluate(
            "to => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')) }", f"?{search}"
        )
        self.settle()

    def _point_at_shop(self):
        if self._link:
            draft = self._link.with_name("draft")
            draft.symlink_to(self.shop.root)
            draft.replace(self._link)

    @contextmanager
    def on_a_phone(self):
        """For the pages that are opened inside it."""
        self.page.set_viewport_size({"width": 390, "height": 844})
        try:
            yield
        finally:
            self.page.set_viewport_size(DESKTOP)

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

    def widget(self, filter_):
        return self.page.locator(f'[class*="st-key-filter_{filter_}--"], .st-key-filter_{filter_}')

    def choose(self, filter_, option):
        box = self.widget(filter_).locator("input")
        box.click()
        box.fill(option)
        self.do(self.page.get_by_role("option", name=option, exact=True).click)
        # A list that takes several values stays open.
        self.page.mouse.click(5, 5)

    def type(self, filter_, text):
        box = self.widget(filter_).locator("input")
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
