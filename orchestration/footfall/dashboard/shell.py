"""The frame around every page: navigation, messages in place of tracebacks, and following new publications."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from importlib.resources import files
from math import inf
from pathlib import Path

import duckdb
import streamlit as st

from footfall.analysis.reports import Query, Reports, reading
from footfall.dashboard import parts
from footfall.dashboard.address import Address, current_address
from footfall.dashboard.filters import Filters
from footfall.dashboard.markup import put, tag
from footfall.dashboard.views import (
    customer,
    customers,
    experiments,
    funnels,
    marketing,
    operations,
    paths,
    portfolio,
    retention,
    traffic,
)
from footfall.dashboard.views.sales import NO_SALES
from footfall.dashboard.views.visits import NO_VISITS
from footfall.errors import FootfallError, summary_of
from footfall.storage.faults import explain
from footfall.workspace import Workspace

WORKSPACE_KEY = "footfall_workspace"
_POLL_SECONDS = 3
# Operations changes without a publication.
_OPERATIONS_SECONDS = 10


@dataclass(frozen=True)
class Page:
    title: str
    show: Callable[[Reports, Filters], None]
    when_unpublished: tuple[str, ...]
    shares: tuple[str, ...] = ()
    """Its own filters that stay on the way to another page that shares them."""


_SALES_PERIOD = ("period", "against")
_REPORTS = {
    "traffic": Page("Traffic", traffic.show, NO_VISITS),
    "paths": Page("Paths", paths.show, NO_VISITS),
    "funnels": Page("Funnels", funnels.show, NO_VISITS),
    "retention": Page("Retention", retention.show, retention.NO_COHORTS),
    "marketing": Page("Marketing", marketing.show, marketing.NO_MARKETING),
    "experiments": Page("Experiments", experiments.show, experiments.NO_EXPERIMENTS),
    "customers": Page("Customers", customers.show, NO_SALES, _SALES_PERIOD),
    "customer": Page("Customer detail", customer.show, NO_SALES, (*_SALES_PERIOD, "customer", "find")),
    "portfolio": Page("Product portfolio", portfolio.show, NO_SALES, (*_SALES_PERIOD, "customer", "find")),
}
_TITLES = {**{name: page.title for name, page in _REPORTS.items()}, "operations": "Operations"}


def show() -> None:
    root = Path(st.secrets[WORKSPACE_KEY])
    st.set_page_config("Footfall", _asset("icon.svg"), layout="wide")
    st.html(f"<style>{_asset('style.css')}</style>")
    address = current_address()
    navigation = st.empty()
    filters = Filters(address.with_key_as_filter())
    name = filters.chosen("page", list(_TITLES), "") or _first_page(root)
    st.set_page_config(f"{_TITLES[name]} · Footfall")
    with navigation:
        _navigation(name, address)
    link = Workspace(root, needs_settings=False).reporting
    publication = link.resolve()
    with st.container(key=f"page_{name}"):
        _show_or_explain(root, name, filters)
    with st.container(key="end"):
        put(data_shown=address.href)
        _follow(link, publication, inf if name in _REPORTS else time.monotonic() + _OPERATIONS_SECONDS)


def _show_or_explain(root: Path, name: str, filters: Filters) -> None:
    try:
        with closing(Workspace(root)) as workspace:
            if name not in _REPORTS:
                operations.show(workspace, filters)
            elif not workspace.reporting.exists():
                parts.empty_state(*_REPORTS[name].when_unpublished)
            else:
                with reading(workspace) as reports:
                    _REPORTS[name].show(reports, filters)
    except parts.NothingToShowError as missing:
        parts.empty_state(*missing.args)
    except duckdb.Error as error:
        remedy = "Run `footfall run` to bring them up to date."
        parts.notice(f"The reports cannot be read. {remedy}", summary_of(error), tone="error")
    except Exception as error:
        if (message := explain(error)) is None:
            raise
        parts.notice(message, tone="error")


def _first_page(root: Path) -> str:
    """Traffic, unless there are only sales."""
    try:
        with reading(Workspace(root)) as reports:
            has_visits, has_sales = (
                reports.has(table) and reports.rows(Query(f"select 1 as found from {table} limit 1"))
                for table in ("traffic_daily", "customer_insights")
            )
    except (FootfallError, duckdb.Error):
        return "traffic"
    return "customers" if has_sales and not has_visits else "traffic"


def _navigation(current: str, address: Address) -> None:
    def shared_by(name: str) -> tuple[str, ...]:
        return _REPORTS[name].shares if name in _REPORTS else ()

    def link(name: str) -> str:
        kept = address.only(*shared_by(current)).only(*shared_by(name))
        target = Address.of(name, **kept.values)
        return tag("a", _TITLES[name], href=target.href, aria_current="page" if name == current else None)

    put(tag("nav", tag("b", "Footfall"), *map(link, _TITLES)))


@st.fragment(run_every=_POLL_SECONDS)
def _follow(link: Path, publication: Path, stale_at: float) -> None:
    if link.resolve() != publication or time.monotonic() > stale_at:
        st.rerun()


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")
