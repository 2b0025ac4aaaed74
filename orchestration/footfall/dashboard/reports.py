"""The reader of the reports, for the queries that only the pages ask."""

from footfall.analysis import reports
from footfall.analysis.reports import Reports, Row, reading

__all__ = ["Query", "Reports", "Row", "reading"]


class Query(reports.Query):
    package = __package__
