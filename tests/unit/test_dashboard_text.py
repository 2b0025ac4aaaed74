from datetime import date
from decimal import Decimal
from itertools import product

import pytest

from footfall.dashboard.downloads import as_csv
from footfall.dashboard.formats import shortened, span, written
from footfall.dashboard.parts import tone_of


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@sum(a1)", "  =1", "\t1", "\r=1", "\uff1d1"])
def test_text_that_a_spreadsheet_would_run_is_marked_as_text(text):
    assert as_csv([text], [[text]]).decode("utf-8-sig") == f'"\'{text}"\r\n' * 2


def test_numbers_stay_bare_and_exact_and_other_text_stays_whole():
    row = [Decimal("-12.5000"), -3, 9007199254740993, None, float("nan"), "a;=1", 'Größe "L"', date(2024, 3, 1)]
    assert as_csv([], [row]).decode() == (
        '\ufeff\r\n-12.5000,-3,9007199254740993,"","","a;=1","Größe ""L""","2024-03-01"\r\n'
    )


@pytest.mark.parametrize(
    ("value", "unit", "currency", "expected"),
    [
        (Decimal("1234567.89"), "money", "EUR", "€1,234,568"),
        (Decimal("-12.5"), "money", "USD", "\N{MINUS SIGN}$12.50"),
        (1234.5, "price", "CHF", "CHF\N{NO-BREAK SPACE}1,234.50"),
        (None, "money", "EUR", "\N{EN DASH}"),
        (Decimal("1200.0000"), "quantity", None, "1,200"),
        (0, "quantity", None, "0"),
        (0.0606, "change", None, "+6.1%"),
        (-0.0001, "change", None, "0.0%"),
        (float("inf"), "share", None, "\N{EN DASH}"),
        (119.6, "seconds", None, "2 min 0 s"),
    ],
)
def test_numbers_are_written_for_people(value, unit, currency, expected):
    assert written(value, unit, currency) == expected


def test_a_range_names_its_last_day():
    assert span(date(2024, 2, 1), date(2024, 3, 1)) == "1 Feb 2024 to 29 Feb 2024"


@pytest.mark.parametrize(("now", "before"), [(561, 400), (239, 400), (2001, 2000), (1999, 2000), (2003, 2000)])
def test_a_change_reads_the_same_however_it_was_worked_out(now, before):
    ways = (now / before - 1, (now - before) / before, Decimal(now - before) / before)
    assert len({(written(change, "change"), tone_of(change)) for change in ways}) == 1


def test_a_shortened_label_shows_where_it_differs_from_the_others():
    red, blue = (f"/shop/garden/outdoor/{colour}/pots-and-planters/overview" for colour in ("red", "blue"))
    assert shortened([red, blue, red, "/", "/help/delivery-and-returns/abroad"], 24) == {
        red: "/shop/ga…outdoor/red/po…",
        blue: "/shop/ga…outdoor/blue/p…",
        "/": "/",
        "/help/delivery-and-returns/abroad": "/help/delive…urns/abroad",
    }


def test_no_two_texts_get_the_same_label():
    texts = ["/" + "".join(f"{'x' * 15}{part}" for part in parts) for parts in product(("", "a", "b"), repeat=4)]
    labels = shortened(texts, 20)
    assert len(set(labels.values())) == len(set(texts))
    assert max(map(len, labels.values())) <= len("x" * 20 + " (99)")
