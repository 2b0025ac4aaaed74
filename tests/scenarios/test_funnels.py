"""`footfall funnel` and saved funnels, on cases worked out by hand."""

import json
import shutil
import subprocess
import sys

import pytest

from helpers import Shop

pytestmark = pytest.mark.xdist_group("funnels")

ODD_PAGE = "/it's/100%_{{ 1 }}(a|b)[c]+$"
ODD_GOAL = "{% raw %}'); select 1; -- \\ %_"
SETTINGS = f"""
timezone = "Europe/Berlin"
[traffic]
tracking_parameters = ["ref"]
[traffic.dimensions.mobile_channel]
key = "channel"
where = "device = 'mobile'"
[funnels.buy]
steps = ["page:/product/*", "type:add_to_cart", "goal:Checkout"]
within = "1d"
[funnels.odd]
steps = {json.dumps([f"page:{ODD_PAGE}", f"goal:{ODD_GOAL}"])}
per = "session"
"""
BUY = ("page:/product/*", "type:add_to_cart", "goal:Checkout", "--within", "1d")


def visit(visitor, day, *events, **attributes):
    """Each event is a time in Berlin, and a page or `type name`."""
    for sequence, (time, what) in enumerate(events):
        type_, _, name = what.partition(" ")
        event = {"page": what} if "/" in what else {"type": type_, "name": name}
        yield {
            "occurred_at": f"2026-03-{day:02} {time}",
            "visitor_id": visitor,
            "sequence": sequence,
            **event,
            **attributes,
        }


PAID, EMAIL = {"channel": "paid", "device": "mobile"}, {"channel": "email", "device": "desktop"}
EVENTS = [
    # Ann's first start is over a day before her checkout, so only her second succeeds.
    *visit("ann", 1, ("10:00", "/product/1"), ("10:01", "add_to_cart"), **PAID),
    *visit("ann", 3, ("10:00", "/product/2"), ("10:02", "add_to_cart"), ("10:05", "goal Checkout"), **EMAIL),
    # Bob starts on his phone, and finishes on his laptop exactly one day later.
    *visit("bob-phone", 1, ("12:00", "https://www.Shop.example/product/1/"), contact_id="bob", **PAID),
    *visit("bob-laptop", 2, ("11:50", "add_to_cart"), ("12:00", "goal Checkout"), contact_id="bob", **EMAIL),
    # Cy gets equally far twice. His first start is on 2 March in Berlin, and on 1 March in UTC.
    *visit("cy", 2, ("00:30", "/product/1"), ("00:34", "add_to_cart"), **PAID),
    *visit("cy", 4, ("09:00", "/product/1"), ("09:10", "add_to_cart"), **EMAIL),
    # Di's events have one time, and her checkout comes before her cart.
    *visit("di", 2, ("15:00", "/product/3"), ("15:00", "goal Checkout"), ("15:00", "add_to_cart"), **EMAIL, step="x"),
    # Ed's visit began the day before he saw a product.
    *visit("ed", 4, ("23:55", "/"), **PAID),
    *visit("ed", 5, ("00:05", "/product/1"), ("00:06", "/product/1"), **PAID),
    *visit("bot", 1, ("10:00", "/product/1"), user_agent="Googlebot/2.1"),
    *visit("flo", 6, ("10:00", ODD_PAGE), ("10:01", f"goal {ODD_GOAL}"), ("10:02", "/blog/product/1")),
    *visit("gus", 6, ("10:00", "https://other.example/café?q=1&utm_source=x"), ("10:01", "https://other.example")),
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with Shop(tmp_path_factory.mktemp("funnels") / "it's [a] shop", SETTINGS) as shop:
        shop.ingest("events", EVENTS)
        shop("run")
        yield shop


def rows(shop, *arguments):
    return json.loads(shop("funnel", *arguments, "--format", "json").out)


def reached(shop, *arguments):
    return [row["reached"] for row in rows(shop, *arguments)]


@pytest.mark.parametrize("funnel", [BUY, ("buy",)], ids=["unsaved", "saved"])
class TestSavedOrNot:
    def test_each_person_counts_at_the_furthest_step_of_their_best_chain(self, built, funnel):
        # To the cart: Di 0 s, Ann 120, Cy 240, Bob 85,800. To the checkout: Ann 180, Bob 600.
        assert built("funnel", *funnel, "--format", "csv").out.splitlines() == [
            "step,name,reached,share_of_first,share_of_previous,median_seconds",
            "1,page:/product/*,5,1.0,,",
            "2,type:add_to_cart,4,0.8,0.8,180.0",
            "3,goal:Checkout,2,0.4,0.5,390.0",
        ]

    def test_breakdowns_and_filters_use_the_visit_in_which_the_earliest_best_chain_starts(self, built, funnel):
        found = [(row["channel"], row["reached"]) for row in rows(built, *funnel, "--by", "channel")]
        assert found == [("paid", 3), ("paid", 2), ("paid", 1), ("email", 2), ("email", 2), ("email", 1)]
        assert reached(built, *funnel, "--where", "channel=paid") == [3, 2, 1]
        assert reached(
            built, *funnel, "--where", "channel=paid", "--where", "page~/product/", "--where", "page!=/"
        ) == [2, 2, 1]
        assert reached(built, *funnel, "--by", "mobile_channel") == [3, 2, 1]

    def test_dates_are_those_of_the_start_in_the_reporting_zone(self, built, funnel):
        assert reached(built, *funnel, "--to", "2026-03-01") == [2, 2, 1]
        assert reached(built, *funnel, "--from", "2026-03-03", "--where", "channel=email") == [2, 2, 1]
        assert reached(built, *funnel, "--from", "2026-03-05", "--by", "device") == [1, 0, 0]

    def test_options_replace_the_limit_and_what_is_counted(self, built, funnel):
        assert reached(built, *funnel, "--within", "86399s") == [5, 4, 1]
        assert reached(built, *funnel, "--per", "session") == [7, 5, 1]


def test_one_event_serves_one_step(built):
    assert reached(built, "page:/product/1", "page:/product/1", "page:/product/1") == [4, 2, 0]
    assert reached(built, "type:GOAL", "goal:Checkout") == [4, 0]


@pytest.mark.parametrize(
    ("pattern", "people"),
    [
        ("HTTP://www.shop.example/product/1/?utm_source=a&ref=b#top", 1),
        ("shop.example/*", 1),
        ("https://www.OTHER.example*", 1),
        ("/product/1/", 4),
        ("*/product/1", 5),
        ("/caf%C3%A9?q=*", 1),
        ("/", 2),
        ("/product/.", 0),
        ("/product/_", 0),
        ("/product/%", 0),
    ],
)
def test_a_pattern_meets_pages_under_their_one_name(built, pattern, people):
    assert reached(built, f"page:{pattern}") == [people]


def test_a_pattern_is_named_by_the_projects_own_macro(built):
    project = built.root / "dbt_project"
    (project / "macros").mkdir(parents=True)

    def replace_with(url):
        macro = "{% macro duckdb__with_page_name(rows, url, parameters) %}{{ footfall.with_page_name(rows, $, parameters) }}"
        (project / "macros/pages.sql").write_text(macro.replace("$", url) + "{% endmacro %}")

    try:
        (project / "dbt_project.yml").write_text("name: own\nvars: {fold: lower}")
        replace_with("var('fold') ~ '(' ~ url ~ ')'")
        assert reached(built, "page:/PRODUCT/1") == [4]
        replace_with("adapter.quote(url)")
        assert "duckdb__with_page_name without dbt" in built("funnel", "page:/product/1", code=1).err
        (project / "dbt_project.yml").write_text("name: [")
        assert "dbt_project.yml does not parse" in built("funnel", "page:/product/1", code=1).err
    finally:
        shutil.rmtree(project)
    assert reached(built, "page:/PRODUCT/1") == [0]


def test_steps_and_filters_stay_text(built):
    assert reached(built, "odd") == reached(built, f"page:{ODD_PAGE[:-1]}*", f"goal:{ODD_GOAL}") == [1, 1]
    assert built.rows("select last_step from funnel_entries where funnel = 'odd'") == [(f"goal:{ODD_GOAL}",)]
    assert reached(built, "odd", "--where", "channel=x' or '1'='1") == [0, 0]


def test_a_breakdown_does_not_hide_a_column_of_its_name(built):
    assert [(row["by_step"], row["step"]) for row in rows(built, "type:add_to_cart", "--by", "step")] == [
        ("(none)", 1),
        ("x", 1),
    ]


def test_a_step_that_matches_nothing_says_so_with_the_nearest(built):
    steps = ("page:/prodcut/1", "type:add_to_cart", "goal:checkout", "page:https://shop.example/produkt/1")
    page, goal, url = built("funnel", *steps).err.splitlines()
    assert page.startswith('No event matches the step "page:/prodcut/1". The nearest are "page:/product/1"')
    assert goal.startswith('No event matches the step "goal:checkout". The nearest are "goal:Checkout"')
    assert 'The nearest are "page:https://shop.example/product/1"' in url
    assert 'Did you mean "paid"?' in built("funnel", "buy", "--where", "channel=pad").err
    assert not built("funnel", "buy", "--from", "2030-01-01").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bye"], 'Did you mean "buy"?'),
        (["/cart", "goal:Checkout"], '"/cart" is not a step'),
        (["https://shop.example/cart"], "is not a step"),
        (["goal:"], "is not a step"),
        (["type:a"] * 21, "1 to 20 steps"),
        (["buy", "--within", "7"], "not a length of time"),
        (["buy", "--by", "devcie"], 'Did you mean "device"?'),
        (["buy", "--by", "page"], "many values"),
        (["buy", "--where", "paid"], "not a filter"),
        (["buy", "--from", "2026-03-02", "--to", "2026-03-01"], "is after"),
    ],
)
def test_wrong_usage_names_its_cause(built, arguments, message):
    assert message in built("funnel", *arguments, code=2).err


def test_a_saved_funnel_is_published(built):
    assert built.rows(
        "select person_id, entry_date::varchar, steps_reached from funnel_entries "
        "where funnel = 'buy' and is_best order by all"
    ) == [
        ("ann", "2026-03-03", 3),
        ("bob", "2026-03-01", 3),
        ("cy", "2026-03-02", 2),
        ("di", "2026-03-02", 2),
        ("ed", "2026-03-05", 1),
    ]


def test_the_command_loads_neither_dbt_nor_streamlit_nor_arrow(built):
    command = [sys.executable, "-X", "importtime", "-m", "footfall", "--workspace", built.root, "funnel", *BUY]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    assert "duckdb" in packages
    assert not packages & {"dbt", "dbt_common", "streamlit", "dagster", "pyarrow", "numpy"}


def test_an_edited_funnel_is_right_at_once_and_stored_by_the_next_run(built):
    try:
        built.configure(SETTINGS.replace("Europe/Berlin", "UTC"))
        assert reached(built, "buy", "--to", "2026-03-01") == [3, 3, 1]
        built.configure(SETTINGS.replace('"1d"', '"10m"'))
        assert reached(built, "buy") == [5, 3, 1]
        built("run")
        assert built.value("select count(*) from funnel_entries where steps_reached = 3") == 1
    finally:
        built.configure(SETTINGS)
        built("run")


def test_a_damaged_table_gives_no_figures(built):
    (path,) = (built.root / "state/store").glob("*/session_people/*.parquet")
    content = path.read_bytes()
    try:
        path.write_bytes(content[:-20])
        assert "session_people cannot be read" in built("funnel", "type:goal", code=1).err
    finally:
        path.write_bytes(content)


def test_a_bad_saved_funnel_and_a_workspace_without_events_say_what_to_do(shop):
    shop.configure('[funnels.buy]\nsteps = ["page:/", "type:a"]\nwithin = 7')
    assert 'funnels.buy.within: "7" is not a length of time' in shop("funnel", "buy", code=1).err
    shop.configure("")
    assert "footfall run" in shop("funnel", "page:/", code=1).err
