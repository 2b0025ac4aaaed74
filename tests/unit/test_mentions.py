"""Which texts mention an erased person. Only hashes are known, as they are when rows arrive later."""

import duckdb
import pyarrow as pa
import pytest

from footfall.ingest.mentioning import MentionSearch
from footfall.ingest.mentions import Finder
from footfall.ingest.traits import cells_of
from footfall.privacy.messages import Redactor

ERASED = ["jane@example.com", "CUST-10421042", "josé+news@example.de", "portland", "Acme Tools 7", "a@b.de", "c0ffee42"]
KNOWN = ["mary_jane@example.com", "Cust-10421042-B", "jane@example.com.example.org", "jane@example.com"]
MENTIONS = [
    "/unsubscribe/mailto%3Ajane%40example.com",
    "/inv/jane@example.com.pdf",
    "/inv/jane@example.com.gz",
    "/u/%6a%41ne%40example%2ECOM",
    "/search?q=order+jane%40example.com",
    "x-jane@example.com",
    "invoice_jane@example.com_2026",
    "/login?next=%252Fconfirm%253Femail%253Djane%252540example.com",
    "/u/jane%25%34%30example.com",
    "/u/jane%" + "25" * 5000 + "40example.com",
    "jane&#64;example&#x2E;com",
    "jane&commat;example&period;com",
    "jane&" + "amp;" * 500 + "#0000000064;example.com",
    "jane%26%2364%3Bexample.com",
    "jane&#64example.com",
    r"jane&#6\u0034%253Bexample.com",
    r'{"to": "Hello,\njane\u0040example.com"}',
    r'"{\"to\": \"jane\\u0040example.com\"}"',
    r"\x22jane%u0040example.com\x22",
    "caf%E9%20jane%40example.com",
    "联系jane@example.com谢谢",
    "and then...jane@example.com.",
    "maryjane@example.com,jane@example.com",
    "rosemary_jane@example.com",
    "/u/JOS%C3%89%2Bnews%40example.de",
    "jos&eacute; news@example.de",
    "/inv/invoice_cust-10421042.pdf",
    "/login?next=%2Faccount%2Fcust%2D10421042",
    "refCUST-10421042x",
    "cust-10421042-billing",
    "/u/portland/",
    "/c/Acme+Tools%207",
    "to:a%40b.de",
    "/k/c0ffee42",
    "x" * 65_530 + " jane@example.com",
]
OTHERS = [
    "/u/maryjane@example.com",
    "/u/mar%79jane%40example.com",
    "mary.jane@example.com",
    "7jane@example.com",
    "renéjane@example.com",
    "jane@example.com.au",
    "jane@example.community",
    "/u/mary_jane%40example.com.pdf",
    "jane@example.com.example.org",
    "cust-104210429",
    "/c/cust-10421042-b/orders",
    "portlandia",
    "9bc0ffee42d1",
    "ends with jane@",
    "example.com begins it",
    "%ud800 &#1114112; 100% \\",
    "jane@" * 100_000,
]


def mentioning(texts, column="page"):
    db, entries = duckdb.connect(), [(Finder("salt").entry_for(name), False) for name in ERASED]
    db.register("cells", pa.table({"column_name": [column] * len(texts), "value": texts}))
    db.register("known", pa.table({"value": KNOWN}))
    search = MentionSearch(db, Finder("salt", entries))
    search.spare(lambda: "from known")
    return set(search.among("from cells")["value"].to_pylist())


def test_a_name_is_found_however_it_is_spelled_and_a_longer_one_is_somebody_elses():
    assert mentioning(MENTIONS + OTHERS) == set(MENTIONS)


def test_an_id_that_is_a_plain_word_is_no_mention_as_a_city():
    assert mentioning(["Portland", "jane@example.com"], "city") == {"jane@example.com"}


@pytest.mark.parametrize(
    "value", ["jane%2540example%2Ecom", "invoice_cust-10421042.pdf", "jane&#64;example.com", "cust\\u002d10421042"]
)
def test_a_message_loses_a_name_however_it_is_spelled(value):
    clean = Redactor(ERASED).text(f"Invalid Input Error: {value} is 100%25 wrong")
    assert "jane" not in clean
    assert "1042" not in clean
    assert clean.startswith("Invalid Input Error: ")
    assert clean.endswith(" is 100%25 wrong")


def test_an_entry_gives_away_no_part_of_its_name():
    """If an anchor were the hash of a few characters, these would share it, and trying them all would reveal those."""
    for names in (["cust-10421042", "dust-10421042"], ["jane@example.com", "kane@example.com", "jane@example.org"]):
        assert len({Finder("salt").entry_for(name).split()[0] for name in names}) == len(names)


@pytest.mark.parametrize("name", ["jane@example.com", "cust-10421042"])
def test_a_name_is_found_once_wherever_the_text_is_cut_into_blocks(name):
    finder = Finder("salt", [(Finder("salt").entry_for(each), False) for each in ERASED])
    for padding in range((1 << 16) - len(name) - 1, (1 << 16) + 2):
        assert [found.name for found in finder.find(pa.array(["/" * padding + name]))] == [name.encode()]


@pytest.mark.parametrize("width", [3, 200])
def test_the_cells_of_wide_rows_are_searched_in_little_memory(width):
    columns = [f"c{number}" for number in range(width)]
    values = ", ".join(f"if(range % 3 = 0, null, 'some text ' || range % 2) as {name}" for name in columns)
    with duckdb.connect(config={"memory_limit": "100MB", "threads": 2}) as db:
        cells = db.execute(cells_of(columns, f"select {values} from range(6)")).fetchall()
    assert sorted(cells) == sorted((name, f"some text {number}") for name in columns for number in (0, 1))
