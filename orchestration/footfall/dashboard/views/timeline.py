"""One customer's visits and orders over all history, newest first."""

from footfall.analysis.reports import Reports
from footfall.dashboard import formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.storage import sql

_NO_VISITS = (
    "No visit is tied to this customer. Load web events that have their order_id, or their id as contact_id, with "
    "`footfall ingest events FILE`."
)


def show(reports: Reports, filters: Filters, customer_id: str) -> None:
    if not reports.has("fct_orders", "session_people", "fct_sessions"):
        parts.note(*parts.with_code("The timeline of visits and orders appears after the next `footfall run`."))
        return
    zone = reports.workspace.settings.timezone
    entries = Query.of("timeline", customer_id=sql.text(customer_id), zone=sql.text(zone))
    counting = Query("select kind, count(*) as entries from timeline group by kind", (("timeline", entries),))
    counts = {row["kind"]: row["entries"] for row in reports.rows(counting)}
    visits, orders = (formats.counted(counts.get(kind, 0), kind.lower()) for kind in ("Visit", "Order"))
    columns = [
        Column("time", "When", "label", sorts_by="local_time"),
        Column("kind", "What", "badge"),
        Column("details", "Details", "prose"),
        Column("revenue", "Revenue", "money"),
        Column("margin", "Margin", "money"),
    ]
    currency = reports.row(Query("select currency from insights_window")).get("currency")
    source = Queried(reports, Query("from timeline", counting.inputs), ["kind", "id"])
    about = f"{visits} and {orders} in all. Orders are net of their returns. Times are in {zone}."
    with parts.panel("timeline", "Visits and orders", about) as header:
        Table("timeline", columns, source, "-time", currency, 10, "Nothing yet.").show(filters, header)
        if "Visit" not in counts:
            parts.note(*parts.with_code(_NO_VISITS))
