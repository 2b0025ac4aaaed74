"""What holds for each page of the navigation, on the demo company."""

from pathlib import Path
from urllib.parse import parse_qs

import pytest

pytestmark = pytest.mark.xdist_group("demo")

ARE_DRAWN = """() => [...document.querySelectorAll('[class*="st-key-chart_"]')].every(
    chart => Math.abs(chart.querySelector(".main-svg")?.getBoundingClientRect().width - chart.clientWidth) < 2)"""
FAULTS = """() => {
    const all = (within, selector) => [...within.querySelectorAll(selector)];
    const box = (element) => element.getBoundingClientRect();
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    const faults = all(document, ".notice.error").map(notice => notice.textContent);
    const main = document.querySelector('[data-testid="stMain"]');
    if (main.scrollWidth > main.clientWidth) faults.push("the page scrolls sideways");
    for (const chart of all(document, ".js-plotly-plot")) {
        const labels = all(chart, ".xtick text, .ytick text, .annotation-text, .bartext").filter(l => box(l).width);
        if (all(chart, ".xtick").length > 1 && labels.filter(label => label.closest(".xtick")).length < 2)
            faults.push("an axis has lost its labels");
        labels.forEach((label, n) => {
            if (box(label).height < 11) faults.push(`${label.textContent} is too small`);
            for (const other of labels.slice(0, n).filter(other => overlap(box(label), box(other))))
                faults.push(`${label.textContent} overprints ${other.textContent}`);
        });
    }
    for (const table of all(document, "[data-table]")) {
        const row = table.tBodies[0].rows[0], frame = table.parentElement;
        const isInView = (cell) => box(cell).left >= box(frame).left - 1 && box(cell).right <= box(frame).right + 1;
        const figures = all(row, ".number");
        for (const scrolled of [0, frame.scrollWidth]) {
            frame.scrollLeft = scrolled;
            const hasFigure = scrolled || !figures.length || figures.some(isInView);
            if (!hasFigure || !isInView(row.querySelector('[data-role="name"]') ?? row.cells[0]))
                faults.push(`${table.dataset.table} does not show a name with its figures`);
        }
    }
    return faults;
}"""


def test_each_page_opens_fits_a_phone_loads_nothing_from_elsewhere_and_holds_nothing_open(demo_reader):
    reader, faults = demo_reader, {}
    reader.open("operations")
    links = reader.page.eval_on_selector_all("nav a", "links => links.map(link => link.search.slice(1))")
    pages = [parse_qs(link)["page"][0] for link in links]
    assert {"traffic", "paths", "customer", "operations"} < set(pages)
    with reader.on_a_phone():
        for page in pages:
            reader.open(page)
            reader.page.wait_for_function(ARE_DRAWN)
            faults[page] = reader.page.evaluate(FAULTS)
            assert not reader.page.get_by_text("Deploy").count()
    assert faults == {page: [] for page in pages}
    assert [url for url in reader.requests if not url.startswith((reader.url, "data:", "blob:"))] == []
    assert reader.errors == []
    assert reader.server.log.read_text().splitlines()[1:] == []
    if Path("/proc/self/fd").is_dir():
        reader.open("customers")
        held = [str(link.resolve()) for link in Path(f"/proc/{reader.server.pid}/fd").iterdir()]
        assert [path for path in held if path.endswith((".duckdb", ".parquet"))] == []
