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


@pytest.mark.parametrize(
    ("zone", "text", "in_utc"),
    [
        ("UTC", "Oct 13, 2026 11:30:00 PM PDT", "2026-10-14 06:30"),
        ("UTC", "Nov 14, 2026 1:05:10 AM PST", "2026-11-14 09:05"),
        ("UTC", "13/10/2026 23:30 MESZ", "2026-10-13 21:30"),
        ("UTC", "2026-07-01 12:00:00 BST", "2026-07-01 11:00"),
        ("UTC", "Oct 13, 2026 11:30 PM ET", "2026-10-14 03:30"),
        ("UTC", "13 Oct 2026 23:30 America/Los_Angeles", "2026-10-14 06:30"),
        ("UTC", "2026-10-13T23:30:00+02:00[Europe/Paris]", "2026-10-13 21:30"),
        ("UTC", "Tue Oct 13 2026 23:30:00 GMT-0700 (Pacific Daylight Time)", "2026-10-14 06:30"),
        ("UTC", "Tue Oct 13 23:30:00 PDT 2026", "2026-10-14 06:30"),
        ("UTC", "2026-10-13 23:30:00 -0700 PDT", "2026-10-14 06:30"),
        ("UTC", "13.10.2026 23:30 GMT+2", "2026-10-13 21:30"),
        ("UTC", "13.10.2026 23:30 Mars/Olympus", None),
        ("UTC", "2026-01-13 12:00:00 CST", None),
        ("America/Chicago", "2026-01-13 12:00:00 CST", "2026-01-13 18:00"),
        ("Asia/Shanghai", "2026-01-13 12:00:00 CST", "2026-01-13 04:00"),
    ],
)
def test_a_named_zone_is_read_unless_it_has_several_meanings(zone, text, in_utc):
    with duckdb.connect() as db:
        db.execute(f"set TimeZone = '{zone}'")
        define_readers(db)
        query = "select strftime(timezone('UTC', text_instant(cell, true)), '%Y-%m-%d %H:%M') from (select ? as cell)"
        assert db.execute(query, [text]).fetchall() == [(in_utc,)]


def test_a_currency_is_one_code_however_it_is_typed(db):
    query = "select distinct currency_code(cell) from unnest(?) as cells (cell)"
    assert db.execute(query, [["USD", "usd", "USD.", "ｕｓｄ"]]).fetchall() == [("USD",)]  # noqa: RUF001
