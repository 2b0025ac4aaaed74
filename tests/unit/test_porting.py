"""Carrying a user's edits of an old model over to the new one."""

import pytest

from footfall.own_project.porting import line_marks, merged, with_new_names

OLD = "a\nb\nc\nd\n"


@pytest.mark.parametrize(
    ("edited", "new", "both"),
    [
        ("a b MINE d", "NEW NEWER a b c d", "NEW NEWER a b MINE d"),
        ("TOP a c d END", "a b c NEW NEWER", "TOP a c NEW NEWER END"),
        ("a MINE c d", "a NEW b c", "a NEW MINE c"),
        ("a MINE c d", "a b NEW c d", "a MINE NEW c d"),
        ("a b MINE c d", "a NEW NEWER c d", "a NEW NEWER MINE c d"),
        ("a b MINE c d", "a b NEW d", "a b MINE NEW d"),
        ("a b and c d", "a b NEW c d", "a b and NEW c d"),
        ("a b MINE c d", "a b NEW c d", None),
        ("a MINE c d", "a NEW c d", None),
        ("a b MINE c d", "a d", None),
    ],
)
def test_edits_of_different_lines_are_merged(edited, new, both):
    result = merged(line_marks(OLD), edited.replace(" ", "\n"), new.replace(" ", "\n"))
    assert (result and " ".join(result.split())) == both


def test_calls_get_the_new_names_and_arguments():
    old = "from {{ audited(ref('a')) }} where audited and {{ is_up_to_date(ref('a'), 'day', 'session_date') }}"
    new = "from {{ new_rows(ref('a')) }} where audited and {{ is_up_to_date(ref('a'), 'session_date') }}"
    assert with_new_names(old) == new
