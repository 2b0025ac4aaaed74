"""Dates and numbers in any usual spelling read back as what was written."""

from datetime import UTC, datetime
from decimal import Decimal

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footfall.ingest.values.forms import define_readers

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)
SPELLINGS = [
    "%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M:%S", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S", "%d.%m.%Y %H:%M:%S", "%d/%m/%y %I:%M:%S %p",
    "%d-%b-%Y %H:%M:%S", "%A, %B %d, %Y %I:%M:%S %p", "%a, %d %b %Y %H:%M:%S GMT", "%Y-%m-%d %H:%M:%S UTC", "%Y-%m-%d %I:%M:%S %p",
]  # fmt: skip


@pytest.fixture(scope="module")
def db():
    connection = duckdb.connect()
    connection.execute("set TimeZone = 'UTC'")
    define_readers(connection)
    return connection


@seeded
@given(st.datetimes(datetime(1974, 1, 1), datetime(2068, 1, 1)))
def test_an_instant_reads_back(db, moment):
    moment = moment.replace(microsecond=0, tzinfo=UTC)
    seconds = int(moment.timestamp())
    texts = [*(moment.strftime(form) for form in SPELLINGS), *(str(seconds * 10**digits) for digits in (0, 3, 6, 9))]
    read = db.execute("select text, text_instant(text, true) from unnest(?) as cells (text)", [texts]).fetchall()
    assert dict(read) == dict.fromkeys(texts, moment)


@seeded
@given(st.decimals(-(10**12), 10**12, places=2))
def test_a_number_reads_back(db, number):
    grouped, sign = f"{abs(number):,}", "-" if number < 0 else ""
    with_point = [
        str(number),
        f"{sign}${grouped}",
        f"({grouped})" if sign else grouped,
        f"{grouped}{sign}",
        sign + grouped.replace(",", "'"),
    ]
    with_comma = [text.translate(str.maketrans(".,", ",.")) for text in with_point] + [
        f"{sign}{grouped.replace(',', ' ').replace('.', ',')} €"
    ]
    query = "select plain_number(text, ?)::decimal(18, 4) from unnest(?) as cells (text)"
    assert {*db.execute(query, [False, with_point]).fetchall(), *db.execute(query, [True, with_comma]).fetchall()} == {
        (Decimal(number),)
    }


@pytest.mark.parametrize("text", ["12%", "1,23,4", "1.2.3", "one", "1-2", "EUR"])
def test_what_is_no_number_is_not_read_as_one(db, text):
    assert db.execute("select plain_number(?, false)", [text]).fetchall() == [(None,)]


@pytest.mark.parametrize(
    "text", ["2024-02-30", "31/02/2024", "2024", "infinity", "0001-01-01", "2024-01-01 25:00", "soon"]
)
def test_what_is_no_time_is_not_read_as_one(db, text):
    assert db.execute("select plausible(text_instant(?, true))", [text]).fetchall() == [(None,)]
