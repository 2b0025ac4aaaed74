"""Recognises a web server's access log, which is read as a table with one column of whole lines."""

import re

from footfall.ingest.reading.delimited import Dialect

LOG_LINE = "access_log_line"
# Servers escape control characters, so this one parts no line.
WHOLE_LINES = Dialect("\x1f", (LOG_LINE,), lines_before_data=0, is_quoted=False)

_REQUEST = re.compile(
    r'^[^\[\n,]{1,300}(?:, [^\[\n,]{1,300}){0,9} \[[^\]\n]{10,40}\] "[^\n]{0,9000}?" \d{3} ', re.MULTILINE
)


def is_access_log(head: str) -> bool:
    """Whether any of a file's first lines has a client, a time, a request and its status."""
    return bool(_REQUEST.search(head))
