from datetime import date

import pytest

from footfall.dashboard.downloads import as_csv, file_name
from footfall.dashboard.views.sales_period import Days
from footfall.dashboard.views.sales_ratings import cause_of_health


@pytest.mark.parametrize(
    ("start", "end", "months", "expected"),
    [
        ("2024-03-01", "2024-03-16", 1, "1 Feb 2024 to 15 Feb 2024"),
        ("2024-03-01", "2024-03-31", 1, "1 Feb 2024 to 29 Feb 2024"),
        ("2023-02-01", "2023-03-01", 1, "1 Jan 2023 to 31 Jan 2023"),
        ("2024-02-01", "2024-02-29", 12, "1 Feb 2023 to 28 Feb 2023"),
        ("2025-02-01", "2025-03-01", 12, "1 Feb 2024 to 29 Feb 2024"),
        ("2023-02-28", "2023-05-31", 3, "28 Nov 2022 to 27 Feb 2023"),
        ("2023-01-01", "2024-03-16", 12, "1 Jan 2022 to 15 Mar 2023"),
    ],
)
def test_an_earlier_period_has_the_same_days_of_its_months(start, end, months, expected):
    assert str(Days(date.fromisoformat(start), date.fromisoformat(end)).earlier(months)) == expected


@pytest.mark.parametrize(
    ("revenue", "margin", "score", "expected"),
    [
        ((0.0, 50), (-0.3, 0), 25, "margin falls by 30.0% a month, and revenue is steady"),
        ((-0.2, 25), (0.1, 60), 42.5, "revenue falls by 20.0% a month, and margin rises by 10.0% a month"),
        ((0.1, 60), (0.3, 100), 80, "margin rises by 30.0% a month, and revenue rises by 10.0% a month"),
        ((-0.2, 25), (None, None), 25, "revenue falls by 20.0% a month"),
    ],
)
def test_the_trend_that_has_moved_a_health_score_most_is_named_first(revenue, margin, score, expected):
    names = ("revenue_trend", "revenue_score", "margin_trend", "margin_score", "health_score")
    assert cause_of_health(dict(zip(names, (*revenue, *margin, score), strict=True)), 0.5) == expected


def test_a_file_for_import_begins_with_its_first_heading_and_has_a_plain_name():
    assert as_csv(["id"], [["é"]], is_for_import=True) == '"id"\r\n"é"\r\n'.encode()
    assert file_name("opportunities", '../Müller & "Sons"\n', "7") == "opportunities-Müller-Sons-7.csv"
    assert file_name("opportunities", "7", "7") == "opportunities-7.csv"
