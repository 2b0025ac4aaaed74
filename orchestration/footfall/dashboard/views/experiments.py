"""Experiments: each variant's lift over the baseline, with its interval and a verdict in plain words."""

from footfall.analysis.reports import Reports, Row
from footfall.dashboard import formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.markup import Html, put, tag
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.settings.experiments import Experiments
from footfall.storage import sql

NO_EXPERIMENTS = (
    "No experiments yet",
    "Load web events that have the columns experience_id and variant. Definitions are optional, and give the names.",
    "footfall ingest events FILE",
    "footfall ingest experience_definitions FILE",
    "footfall run",
)
_NO_ORDERS = (
    "To compare orders and revenue, load sales with `footfall ingest order_items FILE`. They reach a visitor through "
    "an event's order_id, or a contact_id that is their customer_id."
)
_OF_SALES = {"orders": "Ordered", "revenue": "Revenue per person"}
_DECIDED = ("better", "worse")
_MOST_INTERVALS = 12
_WIDEST_LIFT = 3.0


def show(reports: Reports, filters: Filters) -> None:
    settings = reports.workspace.settings
    listing = Query.of("experiments", zone=sql.text(settings.timezone))
    experiments = {e["experience_id"]: e for e in reports.rows(listing)} if reports.has("experiment_results") else {}
    if not experiments:
        raise parts.NothingToShowError(*NO_EXPERIMENTS)
    parts.heading("Experiments", "All visits and orders since each person entered. You may look as often as you like.")
    if filters.address.only("where", "site", "days", "from", "to").values:
        parts.note("The dates, sites and filters that you chose do not apply on this page.")
    chosen = experiments[filters.chosen("experiment", list(experiments), next(iter(experiments)))]
    _list(filters, list(experiments.values()))
    results = reports.rows(Query.of("experiment", experience_id=sql.text(chosen["experience_id"])))
    currency = reports.row(Query("select currency from insights_window")).get("currency")
    has_orders = any(row["mean"] for row in results if row["metric"] in _OF_SALES)
    # The table has a row for every goal of the site.
    met = {row["metric"] for row in results if row["mean"] or (has_orders and row["metric"] in _OF_SALES)}
    shown = [_worded(row, currency) for row in results if row["metric"] in met]
    comparisons = [row for row in shown if not row["is_baseline"]]
    variants = [row for row in results if row["metric"] == "orders"]
    with parts.panel("experiment", chosen["experience_name"], _people(chosen, variants)):
        put(*(tag("p", line) for line in _verdicts(chosen, variants, comparisons)), class_="verdict")
        if comparisons and chosen["verdict"] != "uneven split":
            _intervals(comparisons, settings.experiments)
    if shown:
        _figures(filters, shown, settings.experiments)
    if not has_orders:
        parts.note("Nobody in this experiment has ordered. ", *parts.with_code(_NO_ORDERS))


def _list(filters: Filters, experiments: list[Row]) -> None:
    columns = [
        Column(
            "experience_name", "Experiment", link=lambda row: filters.address.changed(experiment=row["experience_id"])
        ),
        Column("verdict", "Verdict", "badge"),
        Column("people", "People", "count"),
        Column("people_left_out", "Left out", "count"),
        Column("first_date", "First entry", "label"),
        Column("last_date", "Last entry", "label"),
        Column("status", "Status", "label"),
        Column("experience_id", "Id", "label"),
    ]
    with parts.panel("experiments", formats.counted(len(experiments), "experiment")) as header:
        Table("experiments", columns, Listed(experiments), page_rows=6).show(filters, header)


def _worded(row: Row, currency: str | None) -> Row:
    unit, p_value = "price" if row["metric"] == "revenue" else "share", row["p_value"]
    low, high = (formats.written(row[name], "change") for name in ("lift_low", "lift_high"))
    return row | {
        "label": _OF_SALES.get(row["metric"], row["metric"]),
        "value": formats.written(row["mean"], unit, currency),
        "baseline_value": formats.written(row["baseline_mean"], unit, currency),
        "change": formats.written(row["lift"], "change"),
        "interval": None if row["lift_low"] is None else f"{low} to {high}",
        "p": None if p_value is None else "< 0.001" if p_value < 0.001 else f"{p_value:.3f}",
        "outcome": "baseline" if row["is_baseline"] else row["verdict"],
    }


def _people(experiment: Row, variants: list[Row]) -> str:
    counts = ", ".join(f"{row['people']:,} in {row['variant']}{' (baseline)' * row['is_baseline']}" for row in variants)
    return f"People: {counts}. Left out because they saw more than one variant: {experiment['people_left_out']:,}."


def _verdicts(experiment: Row, variants: list[Row], comparisons: list[Row]) -> list[str]:
    if experiment["verdict"] == "uneven split":
        shares = "; ".join(
            f"{row['variant']} has {formats.written(row['people'] / experiment['people'], 'share')} and was planned to "
            f"have {formats.written(row['planned_share'], 'share')}"
            for row in variants
        )
        return [
            f"No verdict: people are not split as planned, so the groups may not be alike. {shares}.",
            "Check how variants are assigned and tracked. If this split is meant, give it under "
            "[experiments.planned_shares] in footfall.toml.",
        ]
    if experiment["verdict"] == "one variant":
        return ["Only one variant has been seen, so there is nothing to compare. Send the variant of the others too."]
    if not comparisons:
        return ["Undecided: nobody has met a goal or ordered since entering."]
    baseline = next(row["variant"] for row in variants if row["is_baseline"])
    return [
        f'"{row["variant"]}" is {row["verdict"]} than "{baseline}" on {row["label"]}: '
        f"{row['value']} against {row['baseline_value']}."
        for row in comparisons[:_MOST_INTERVALS]
        if row["verdict"] in _DECIDED
    ] or [f'Undecided: no variant differs from "{baseline}" by more than chance could explain.']


def _intervals(comparisons: list[Row], settings: Experiments) -> None:
    rows = comparisons[:_MOST_INTERVALS]
    reach = max((abs(row[name] or 0) for row in rows for name in ("lift_low", "lift_high")), default=0)
    put(*(_interval(row, min(reach, _WIDEST_LIFT) or 1, settings) for row in rows), class_="intervals")
    rest = f" The table has the other {len(comparisons) - len(rows):,}." if comparisons[len(rows) :] else ""
    cut = f" Bars are cut off at {_WIDEST_LIFT:+.0%}." if reach > _WIDEST_LIFT else ""
    parts.note(f"A bar spans the lifts that fit the data. There is a verdict when it clears the line at 0.{cut}{rest}")


def _interval(row: Row, reach: float, settings: Experiments) -> Html:
    def place(lift: float) -> str:
        return f"{min(max(0.5 + lift / reach / 2, 0), 1):.1%}"

    if row["interval"]:
        places = f"--low: {place(row['lift_low'])}; --high: {place(row['lift_high'])}; --lift: {place(row['lift'])}"
        bar = tag("div", tag("i"), tag("b"), class_="range", style=places, aria_hidden="true")
    elif min(row["people"], row["baseline_people"]) < settings.min_people:
        bar = tag("div", f"Each side needs {settings.min_people} people.", class_="note")
    elif row["lift"] is None:
        bar = tag("div", "The baseline has nothing to measure a lift from.", class_="note")
    else:
        bar = tag("div", "These values give no interval.", class_="note")
    return tag(
        "div",
        tag(
            "div", tag("b", row["label"]), tag("p", f"{row['variant']}: {row['value']} against {row['baseline_value']}")
        ),
        tag("div", tag("b", row["change"]), tag("p", row["interval"])),
        bar,
        tag("span", row["verdict"], class_="badge", data_value=row["verdict"]),
        data_verdict=row["verdict"],
    )


def _figures(filters: Filters, rows: list[Row], settings: Experiments) -> None:
    columns = [
        Column("label", "Metric"),
        Column("variant", "Variant"),
        Column("outcome", "Verdict", "badge"),
        Column("people", "People", "count"),
        Column("converted", "Converted", "count"),
        Column("value", "Value", "label", sorts_by="mean"),
        # In green or red, a lift that is undecided would look like a result.
        Column("change", "Lift", "label", sorts_by="lift"),
        Column("interval", "Interval", "label", sorts_by="lift_low"),
        Column("p", "p-value", "label", sorts_by="p_value"),
        *(Column(name, name, "download") for name in ("mean", "lift", "lift_low", "lift_high", "p_value")),
    ]
    rate = formats.written(100 * settings.false_verdict_rate, "quantity")
    about = (
        "The p-value suits one look at one metric, on a date that was fixed beforehand. It can be small while the "
        "verdict is undecided: the verdict and the interval allow for daily looks at every metric and variant, so that "
        f"at most {rate}% of tests with no effect are ever called better or worse."
    )
    with parts.panel("results", "Figures") as header:
        Table("results", columns, Listed(rows)).show(filters, header)
        parts.note(about)
