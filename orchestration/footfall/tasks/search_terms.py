"""A task that comes with Footfall: groups site searches that are the same but for spelling."""

import re
import unicodedata

import pyarrow as pa

from footfall.tasks.api import TaskContext, task

_PERSONAL = re.compile(r"\S@\S+\.\w|(\d[ -]?){9,}")


@task("events", columns=["site", "visitor_id", "occurred_at", "name"], where="lower(type) = 'search'")
def search_terms(searches: pa.RecordBatch, context: TaskContext) -> pa.RecordBatch:
    """One row for each search, with its words in one case and order, and without accents."""
    terms = searches["name"].cast(pa.string()).dictionary_encode()
    folded = pa.array([fold(term) for term in terms.dictionary.to_pylist()], pa.string())
    search_date = pa.repeat(pa.scalar(context.day, pa.date32()), searches.num_rows)
    return (
        searches.drop_columns("name")
        .append_column("search_date", search_date)
        .append_column("term", folded.take(terms.indices))
    )


def fold(term: str) -> str:
    """People paste addresses and card numbers into search boxes. Those are not kept."""
    if _PERSONAL.search(term):
        return "(personal)"
    # Only Latin accents: in many other scripts the marks are what tells words apart.
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", term.casefold())))
    words = "".join(" " if unicodedata.category(letter).startswith("P") else letter for letter in plain).split()
    return " ".join(sorted(words))
