"""Large files take short cuts, and one odd record among many regular ones must not fall through them."""

import json

import pytest

from helpers import json_lines

DAY = '"occurred_at": "2024-01-01"'
ODD_LINES = {
    "another order": (f'{{{DAY}, "page": "/odd", "visitor_id": "odd"}}', "/odd", None),
    "a further key": (f'{{{DAY}, "visitor_id": "odd", "site": "s", "page": "/odd"}}', "/odd", "s"),
    "another key": (f'{{{DAY}, "visitor_id": "odd", "site": "s"}}', None, "s"),
    "the key in a value": (f'{{{DAY}, "visitor_id": "odd", "site": {{"a": 1, "page": 2}}}}', None, '{"a":1,"page":2}'),
    "padding": (f'{{{DAY}, "visitor_id": "odd\\u00a0", "page": " /odd"}}', "/odd", None),
}


def regular(count, page="/"):
    return json_lines(*({"occurred_at": "2024-01-01", "visitor_id": f"v{n}", "page": page} for n in range(count)))


@pytest.mark.parametrize(("line", "page", "site"), ODD_LINES.values(), ids=ODD_LINES)
def test_an_odd_json_record_is_read_by_its_own_keys(shop, line, page, site):
    shop.ingest("events", f"{regular(12_000)}{line}\n", name="e.jsonl")
    assert shop.collected("events", "visitor_id like 'v%', page, site, count(*) over (partition by page)")[:2] == [
        (False, page, site, 1),
        (True, "/", None, 12_000),
    ]
    assert shop.collected("events", "min(visitor_id)") == [("odd",)]


def test_a_broken_json_line_that_looks_regular_is_rejected_alone(shop):
    shop.ingest("events", regular(12_000) + f'{{{DAY}, "visitor_id": "odd", "page": "/cut\n', name="e.jsonl", code=3)
    assert [reject["line"] for reject in json.loads(shop("rejects", "--format", "json").out)] == [12_001]
    assert shop.collected("events", "count(*)") == [(12_000,)]


def test_a_key_may_first_appear_after_a_hundred_megabytes(shop):
    late = json_lines({"occurred_at": "2024-01-01", "visitor_id": "late", "engagement_value": 7})
    shop.ingest("events", regular(25_000, page="/" + "x" * 4000) + late, name="e.jsonl")
    assert shop.collected("events", "count(*), count(page), sum(engagement_value)") == [(25_001, 25_000, 7)]
