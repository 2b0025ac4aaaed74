from hypothesis import given, settings
from hypothesis import strategies as st

from footfall.batches.plan import Customer, plan_batches
from footfall.insights.batch_filter import filter_of


def test_small_values_are_packed_and_an_oversized_one_is_split_evenly():
    big = [Customer("big", f"c{n}", 5) for n in range(6)]
    customers = [Customer("a", "1", 4), Customer("b", "2", 6), *big, Customer("z", "3", 9), Customer(None, "4", 1)]
    batches = plan_batches(customers, 10)
    assert [batch.lines for batch in batches] == [10, 10, 10, 10, 10]
    assert [filter_of(batch, "g") for batch in batches[:2]] == [
        "\"g\" in ('a', 'b')",
        "\"g\" = 'big' and \"customer_id\" in ('c0', 'c1')",
    ]
    assert filter_of(batches[-1], "g") == '("g" = \'z\' or "g" is null)'


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 50)), max_size=40), st.integers(1, 100))
def test_a_customer_is_in_exactly_one_batch_and_only_a_customer_overfills_one(sizes, batch_rows):
    customers = sorted(Customer(value, f"{n:02}", lines) for n, (value, lines) in enumerate(sizes))
    batches = plan_batches(customers, batch_rows)
    assert [customer for batch in batches for customer in batch.customers] == customers
    assert len({batch.key for batch in batches}) == len(batches)
    for batch in batches:
        assert batch.lines <= batch_rows + max((customer.lines for customer in batch.customers), default=0)
