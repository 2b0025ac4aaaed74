"""A few seeded kills. The `crashes` benchmark makes many more."""

from crashes import crash_repeatedly


def test_a_kill_at_any_moment_loses_and_doubles_nothing(shop):
    assert sum(crash_repeatedly(shop, kills=6, seed=1).values()) == 6
