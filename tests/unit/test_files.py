"""Files as people save them give the same rows as a clean one, or a refusal that names the cause."""

import gzip
import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pytest
import xlwt
from pyarrow import parquet

from helpers import json_lines

CLEAN = "order_id,ordered_at,customer_name,revenue\n1,2019-11-08,Müller,261.96\n2,2019-11-25,Café Ré,1234.56\n"
ROWS = [
    ("1", datetime(2019, 11, 8, tzinfo=UTC), "Müller", Decimal("261.96")),
    ("2", datetime(2019, 11, 25, tzinfo=UTC), "Café Ré", Decimal("1234.56")),
]
GERMAN = "order_id;ordered_at;customer_name;revenue\r\n1;08.11.2019;Müller;261,96\r\n2;25.11.2019;Café Ré;1.234,56\r\n"
RECORDS = [
    {"order_id": 1, "ordered_at": "2019-11-08", "customer_name": "Müller", "revenue": 261.96},
    {"order_id": 2, "ordered_at": "2019-11-25T01:00+01:00", "customer_name": "Café Ré", "revenue": 1234.56},
]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet_of(**columns):
    parquet.write_table(pa.table(columns), saved := io.BytesIO())
    return saved.getvalue()


def old_workbook(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for line, row in enumerate(rows):
        for position, cell in enumerate(row):
            sheet.write(
                line, position, cell, xlwt.easyxf(num_format_str="D-MMM-YY" if isinstance(cell, date) else None)
            )
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def nested(levels):
    """A record with that many levels, itself included. Brackets in text are none."""
    return (
        '{"ordered_at": "2024-01-01", "revenue": 1, "note": "\\"[[[", "x": '
        + "[" * (levels - 1)
        + "]" * (levels - 1)
        + "}\n"
    )


SHEET = [["Sales"], [], ["Order ID", "Ordered At", "Customer Name", "Revenue"]]
SHEET += [
    [1, date(2019, 11, 8), "Müller", 261.96],
    [2, datetime(2019, 11, 25), "Café Ré", 1234.56],
    ["Total", None, None, 1496.52],
]
SAME_AS_CLEAN = {
    "spaced.csv": 'rowid, order_id, ordered_at, customer_name, revenue\n1, "1", 2019110800, "Müller", 261.96\n2, "2", 2019-11-25 01:00:00 BST, "Café Ré", 1234.56\n',
    "clean.csv": CLEAN,
    "no-final-newline.csv": CLEAN.strip(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "german.csv": GERMAN.encode("cp1252"),
    "declared.csv": "sep=|\n" + CLEAN.replace(",", "|"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "dressed.csv": "Sales, November\n\nOrder ID, ORDERED AT ,customerName,Revenue\n\n"
    '1,08/11/19, Müller ,$261.96\n,,,\n2,25/11/19,Café Ré,"$1,234.56",\nTotal,,,"$1,496.52"\n',
    "joined.csv": CLEAN.replace("\n2,", "\n" + CLEAN.splitlines()[0] + "\n2,"),
    "lines.jsonl": json_lines(*RECORDS) + "\n",
    "array.json": json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
    "old-mac.json": "\r".join(json.dumps(record, indent=2).replace("\n", "\r") for record in RECORDS),
    "book.xlsx": workbook([["Notes"]], SHEET),
    "book.xls": old_workbook(SHEET),
    "text.parquet": parquet_of(
        order_id=["1", "2"],
        ordered_at=["20191108", "25-Nov-2019"],
        customer_name=["Müller", "Café Ré"],
        revenue=["261.96", "1234.56"],
    ),
    "typed.parquet": parquet_of(
        order_id=[1.0, 2.0],
        ordered_at=[date(2019, 11, 8), date(2019, 11, 25)],
        customer_name=["Müller", "Café Ré"],
        revenue=pa.array([261.96, 1234.56], pa.float32()),
    ),
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_a_file_gives_the_rows_of_the_clean_one(shop, name):
    assert "2 loaded, 0 already known, 0 rejected" in shop.ingest("order_items", SAME_AS_CLEAN[name], name=name).out
    assert shop.collected("order_items", "order_id, ordered_at, customer_name, revenue") == ROWS


REFUSED = {
    "empty.csv": (b"", "is empty"),
    "cut.csv.gz": (gzip.compress(CLEAN.encode())[:-12], "truncated"),
    "cut.parquet": (SAME_AS_CLEAN["text.parquet"][:-30], "truncated"),
    "cut.json": (json.dumps(RECORDS, indent=2)[:-20], "not valid JSON"),
    "remark.json": ("// sales\n" + json.dumps(RECORDS, indent=2), "not valid JSON"),
    "nul.csv": (CLEAN.replace("Ré", "Ré\0"), "line 3 has a NUL byte"),
    "no-amount.csv": ("order_id,ordered_at\n1,2024-01-01\n", "no column revenue or unit_price"),
    "dates.csv": (
        "ordered_at,revenue\n03/04/2024,1\n",
        'column "ordered_at" is ambiguous: 03/04/2024 reads two ways. Set date_format',
    ),
    "both-orders.csv": ("ordered_at,revenue\n25/01/2024,1\n01/25/2024,1\n", "both day and month first"),
    "amounts.csv": (
        'ordered_at,revenue\n2024-01-01,"1,234"\n',
        'column "revenue" is ambiguous: 1,234 reads two ways. Set decimal',
    ),
    "points.csv": ("ordered_at;revenue\n2024-01-01;1.234\n", "ambiguous"),
    "signs.csv": ("ordered_at,revenue\n2024-01-01,$1\n2024-01-01,€1\n", "mixes $ and €"),
    "quote.csv": (
        'ordered_at,revenue,product_name\n2024-01-01,1,"5 inch\n2024-01-02,2,pipe\n',
        "line 2: a quote is opened",
    ),
    "year-first.csv": ("ordered_at,revenue\n26-01-15,1\n26-02-03,1\n", '"%y-%m-%d"'),
    "two-quotes.tsv": (
        'ordered_at\tproduct_name\trevenue\n2024-01-01\t"big\t1\n2024-01-02\t12"\t2\n',
        "swallows the rows",
    ),
    "reordered.csv": (
        "ordered_at,quantity,revenue\n2024-01-01,1,2\nordered_at,revenue,quantity\n2024-01-01,60,3\n",
        "line 3 has the headings again",
    ),
    "twice.csv": ("ordered_at,revenue,Revenue\n2024-01-01,1,2\n", 'more than one heading "revenue"'),
    "sheets.xlsx": (workbook(SHEET, SHEET), "Set `sheet`"),
    "wide.csv": ("ordered_at,revenue" + ",x" * 2000 + "\n", "the limit is 2,000"),
    "deep.jsonl": (nested(64) + nested(65), "line 2 is nested deeper than the limit of 64"),
    "bottomless.json": (f"[{nested(200_000)}]", "nested deeper than the limit of 64"),
    "deep.parquet": (parquet_of(x=[json.loads('{"a":[' * 33 + "1" + "]}" * 33)]), "nested deeper than the limit of 64"),
    "cyrillic.csv": (
        (CLEAN.replace("ü", "u").replace("é", "e") + "3,2019-11-26,Москва,1\n").encode("cp1251"),
        "see line 4. Set `encoding`",
    ),
    "two-encodings.csv": (CLEAN.encode() + "3,2019-11-26,Müller,1\n".encode("cp1252"), "see line 2. Set `encoding`"),
    "picture.csv": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "Set `encoding`|is not CSV"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_is_refused_whole_with_its_cause(shop, name):
    content, cause = REFUSED[name]
    error = shop.ingest("order_items", content, name=name, code=1).err
    assert name in error
    assert any(each in error for each in cause.split("|"))
    assert shop.collected("order_items", "revenue") == []


@pytest.mark.parametrize(
    ("name", "opening", "megabytes", "cause"),
    [
        ("long.csv.gz", b"ordered_at,revenue\n", 40, "line longer than the limit of 16 MB"),
        ("long.jsonl.gz", b'{"revenue": "', 40, "line longer than the limit of 16 MB"),
        ("bomb.csv.gz", b"", 300, "unpacks to more than its limit of 256 MB"),
    ],
)
def test_a_file_past_a_limit_of_size_is_refused(shop, name, opening, megabytes, cause):
    content = gzip.compress(opening) + gzip.compress(b"x" * (1 << 20)) * megabytes
    assert cause in shop.ingest("order_items", content, name=name, code=1).err


def test_rows_after_a_change_of_width_are_rejected_and_counted(shop):
    text = "ordered_at,revenue\n" + "2024-01-01,1\n" * 100 + "2024-01-01,1,5\n" * 50 + "2024-01-01,1\n"
    assert "101 loaded, 0 already known, 50 rejected" in shop.ingest("order_items", text, code=3).out


def test_many_small_files_load_in_one_commit(shop):
    for number in range(300):
        shop.file(f"ordered_at,revenue\n2024-01-01,{number}\n", f"many/{number}.csv")
    assert "300 files: 300 loaded" in shop("ingest", "order_items", shop.inputs / "many").out
    assert shop.ledger("select count(*) from files where table_name = 'order_items'") == [(1,)]


def test_one_refused_file_does_not_hold_back_the_others(shop):
    shop.file(CLEAN, "batch/a.csv")
    shop.file(SAME_AS_CLEAN["text.parquet"][:4] + b"\xff" * 40 + SAME_AS_CLEAN["text.parquet"][44:], "batch/b.parquet")
    result = shop("ingest", "order_items", shop.inputs / "batch", code=1)
    assert "b.parquet" in result.err
    assert shop.collected("order_items", "order_id") == [("1",), ("2",)]


def test_a_rejected_row_keeps_its_file_line_and_reason(shop):
    text = 'Title\nordered_at,revenue,product_name\n2024-01-01,1,"two\nlines"\n\n2024-02-30,2,x\n2024-01-01,3\n2024-01-01,many,x\n,4,x\n2024-01-01,5,x\n'
    assert "2 loaded, 0 already known, 4 rejected" in shop.ingest("order_items", text, name="sales.csv", code=3).out
    rejects = json.loads(shop("rejects", "--format", "json").out)
    assert {reject["file"] for reject in rejects} == {str(shop.inputs / "sales.csv")}
    assert [(reject["line"], reject["reason"]) for reject in rejects] == [
        (6, 'ordered_at: "2024-02-30" is not a time from 1900 to 2199'),
        (7, "has 2 cells, and the header has 3"),
        (8, 'revenue: "many" is not a number of up to 14 digits'),
        (9, "ordered_at is empty"),
    ]
    assert json.loads(rejects[2]["content"]) == {"ordered_at": "2024-01-01", "revenue": "many", "product_name": "x"}


def test_a_broken_json_line_is_rejected_alone(shop):
    text = '{"occurred_at": "2024-01-01", "visitor\n' + json_lines(
        {"occurred_at": 1704067200, "visitor_id": 7, "tags": {"a": [1]}}, [1]
    )
    assert "1 loaded, 0 already known, 2 rejected" in shop.ingest("events", text, name="e.jsonl", code=3).out
    assert shop.collected("events", "occurred_at, visitor_id, tags") == [
        (datetime(2024, 1, 1, tzinfo=UTC), "7", '{"a":[1]}')
    ]
    assert [reject["line"] for reject in json.loads(shop("rejects", "--format", "json").out)] == [1, 3]


def test_a_file_with_headings_alone_loads_nothing(shop):
    assert "0 loaded, 0 already known, 0 rejected" in shop.ingest("order_items", "ordered_at,revenue").out


def test_ids_stay_text_and_words_for_nothing_are_no_id(shop):
    rows = "".join(f"2024-01-01,1,{number}\n" for number in (*range(1, 30_001), "007", "NA", "(not set)"))
    shop.ingest("order_items", "ordered_at,revenue,customer_id\n" + rows)
    assert shop.collected("order_items", "count(distinct customer_id), count(*) - count(customer_id)") == [(30_001, 2)]


def test_ids_lose_a_decimal_zero_only_when_the_whole_column_has_one(shop):
    shop.ingest(
        "order_items", "ordered_at,revenue,customer_id,product_id\n2024-01-01,1,17850.0,1.0\n2024-01-01,1,,1.5\n"
    )
    assert shop.collected("order_items", "customer_id, product_id") == [("17850", "1.0"), (None, "1.5")]


def test_na_is_no_amount_but_is_namibia(shop):
    shop.ingest("events", "occurred_at,visitor_id,monetary_value,country\n2024-01-01,a,NA,NA\n2024-01-01,b,(45.00),\n")
    assert shop.collected("events", "visitor_id, monetary_value, country") == [("a", None, "NA"), ("b", -45, None)]


def test_parquet_files_of_different_schemas_add_up_exactly(shop):
    shop.file(parquet_of(ordered_at=[1704067200_000], revenue=[1]), "both/a.parquet")
    shop.file(
        parquet_of(ordered_at=[datetime(2024, 1, 2)], revenue=[Decimal("1.7")], region=["north"]), "both/b.parquet"
    )
    shop("ingest", "order_items", shop.inputs / "both")
    assert shop.collected("order_items", "sum(revenue), max(region), min(ordered_at)::date") == [
        (Decimal("2.7"), "north", date(2024, 1, 1))
    ]


def test_a_mapping_joins_headings_runs_sql_and_follows_the_sources_settings(shop):
    shop.configure("""
        timezone = "Asia/Tokyo"
        [sources.till]
        entity = "order_items"
        date_format = "%m/%d/%Y"
        timezone = "Europe/Berlin"
        decimal = ","
        null_values = ["?"]
        id_prefix = "t-"
        [sources.till.columns]
        ordered_at = ["Day", "Time"]
        order_id = ["Store", "Receipt"]
        revenue = { sql = "Cents::int / 100" }
        cost = "it's cost"
    """)
    shop.ingest("till", "Day;Time;Store;Receipt;Cents;it's cost;Clerk {{ x }}\n03/04/2024;1:30 PM;a|b;7;250;1,234;?\n")
    assert shop.collected("order_items", "ordered_at, order_id, revenue, cost, clerk_x") == [
        (datetime(2024, 3, 4, 12, 30, tzinfo=UTC), "t-a\\|b|7", Decimal("2.5"), Decimal("1.234"), None)
    ]
    assert 'no heading "Time", which is mapped to ordered_at' in shop.ingest("till", "Day;Tyme\n1;2\n", code=1).err


def test_numbers_of_excel_and_json_keep_their_point_beside_decimal_commas(shop):
    shop.configure('[sources.order_items]\ndecimal = ","')
    sheet = workbook([["ordered_at", "unit_price", "quantity"], ["2024-01-01", 1.659, "35,5"]])
    shop.ingest("order_items", sheet, name="fuel.xlsx")
    for price in (1.729, "1.234"):
        shop.ingest("order_items", json_lines({"ordered_at": "2024-01-02", "unit_price": price}), name=f"{price}.jsonl")
    assert shop.collected("order_items", "unit_price::double") == [(1.659,), (1.729,), (1234,)]


def test_amounts_with_different_signs_are_not_added(shop):
    def ingest(amount, code):
        return shop.ingest("order_items", f"ordered_at,revenue\n2024-01-01,{amount}\n", code=code).err

    ingest("$100.00", 0)
    assert "in ¥, which would be added to those in $" in ingest("¥5000", 1)
    shop.configure('currency = "CAD"')
    ingest("$7.50", 0)
    assert "in JPY, which would be added to those in CAD" in ingest("5000 JPY", 1)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("rows", [(0, 300), (20_000, 1)])
def test_text_is_read_rightly_however_often_and_wherever_it_has_accents(shop, encoding, rows):
    names = ["München", "Café Ré", "£5 – €7", "•••• 42"]  # noqa: RUF001
    for number, name in enumerate(names):
        text = "ordered_at,revenue,product_name\n" + "2024-01-01,1,\n" * rows[0] + f"2024-01-01,1,{name}\n" * rows[1]
        shop.file(text.encode(encoding), f"all/{number}.csv")
    shop("ingest", "order_items", shop.inputs / "all")
    assert {name for (name,) in shop.collected("order_items", "distinct product_name")} - {None} == set(names)


@pytest.mark.parametrize("cut", range(3))
def test_utf_8_is_recognised_when_the_limit_falls_inside_a_character(shop, monkeypatch, cut):
    monkeypatch.setattr("footfall.ingest.reading.content.ENCODING_BYTES", 100 + cut)
    shop.ingest("order_items", "ordered_at,revenue,product_name\n2024-01-01,1," + "東京都" * 40 + "\n")
    assert shop.collected("order_items", "product_name") == [("東京都" * 40,)]


@pytest.mark.parametrize("step", [1, -1])
def test_a_sign_is_not_taken_for_another_files_currency(shop, step):
    first, second = ["ordered_at,revenue\n2024-01-01,£12\n", "ordered_at,revenue,currency\n2024-01-01,5,USD\n"][::step]
    shop.ingest("order_items", first)
    assert "amounts in £ added to those in USD" in shop.ingest("order_items", second, code=1).err
