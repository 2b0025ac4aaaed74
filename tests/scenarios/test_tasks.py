import pytest

from footfall.tasks.search_terms import fold
from helpers import view

TASKS = """
from pathlib import Path
import pyarrow as pa
from footfall.tasks import task

HERE = Path(__file__).parent

@task("sessions", columns=["visitor_id", "page_views"], batch_rows=1)
def depth(batch, context):
    if str(context.day) == "2024-01-03" and (HERE / "down").exists():
        raise ConnectionError("the other system is down")
    with (HERE / "handed_over").open("a") as file:
        print(context.day, file=file)
    return batch

@task("contacts", columns=["contact_id", "email"])
def addresses(batch, context):
    return pa.table(batch)
"""


@pytest.fixture
def built(shop, request):
    # Python keeps a module by its name, and the tests share a process.
    module = f"tasks_of_{request.node.name}"
    shop.configure(f'[tasks]\nmodules = ["{module}"]\n[processing]\nmax_attempts = 2\ncursor_rows = 4')
    (shop.root / f"{module}.py").write_text(TASKS)
    shop.land(
        "events",
        [view(f"2024-01-0{day} 10:00", type="search", name="Hose  REEL", contact_id=f"c{day}") for day in range(1, 7)],
    )
    shop.land("contacts", "contact_id,email\nc1,c1@example.com\nc6,c6@example.com\n")
    shop("run")
    return shop


def test_a_failing_task_is_retried_and_goes_on_from_its_checkpoint(built):
    (built.root / "down").touch()
    assert "the other system is down" in built("task", "depth", code=3).err
    assert built.value("select count(*) from depth") == 5
    assert [(item["state"], item["attempts"]) for item in built.pool()] == [("dead letter", 2)]
    (built.root / "down").unlink()
    assert "Resumed 1 cursor" in built("task", "depth").out
    assert sorted((built.root / "handed_over").read_text().split()) == [f"2024-01-0{day}" for day in range(1, 7)]
    assert built.value("select count(*) from depth") == 6


def test_a_task_keeps_to_its_range_on_any_number_of_workers_and_outlives_a_switch(built):
    built("task", "search_terms", "--from", "2024-01-02", "--to", "2024-01-03")
    assert built.rows("select day(search_date), term from search_terms order by 1") == [
        (2, "hose reel"),
        (3, "hose reel"),
    ]
    built("task", "search_terms", "--workers", 2)
    built("task", "addresses", "--from", "2024-01-05")
    built("rebuild")
    built("switch")
    assert built.value("select count(*) from search_terms") == 6
    assert built.rows("from addresses order by 1") == [("c5", None), ("c6", "c6@example.com")]
    assert 'Did you mean "depth"?' in built("task", "dept", code=2).err


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("Reel, HOSE!", "hose reel"),
        ("Gießkanne grün", "giesskanne grun"),
        ("が", "が"),
        ("me@example.com", "(personal)"),
    ],
)
def test_search_terms_are_folded(typed, term):
    assert fold(typed) == term
