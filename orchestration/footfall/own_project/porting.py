"""Brings SQL that was written for an earlier version's project into line with the package."""

import base64
import hashlib
import re
from difflib import SequenceMatcher
from textwrap import wrap

RENAMED = {
    "ask_footfall": "call_plugin",
    "audited": "new_rows",
    "build_months": "build_partitions",
    "can_matter_to_scope": "is_near_built_days",
    "over_due_months": "for_changed_months",
}
_CALL = re.compile(rf"\b({'|'.join(RENAMED)})(?=\s*\()")
_STAGE_ARGUMENT = re.compile(r"""(\bis_up_to_date\([^{}]*?),\s*(['"])(?:day|insights|profiles|custom)\2""")
# These macros now take `known`, or nothing. The earlier ones live on with `old_` before their names.
_OLD_ARGUMENTS = re.compile(r"\b(?=(?:browser_of|os_of|device_of|is_bot|status_class)\((?!\s*\)|[^)]*\bknown\b))")
NEW_ARGUMENTS = {"browser_of": "known", "os_of": "known", "device_of": "agent, known", "is_bot": "agent, known"}
NOW_LISTS = {
    "status_class": "seeds/order_statuses.csv",
    "default_channel": "seeds/origins.csv or seeds/mediums.csv",
    "paid_click_ids": "seeds/url_parameters.csv",
}
"""Where the values go that users added to these macros."""
_MARK_LENGTH = 3

_Change = tuple[int, int, list[str]]
"""A range of the old lines, and the lines in its place."""


def with_new_names(code: str) -> str:
    return _STAGE_ARGUMENT.sub(r"\1", _CALL.sub(lambda call: RENAMED[call[0]], code))


def with_old_macros(code: str) -> str:
    return _OLD_ARGUMENTS.sub("old_", code)


def forwarding_macro(name: str) -> str:
    """Has the package's models call the user's edit of a macro that read the user agent alone."""
    return (
        f"{{% macro {name}({NEW_ARGUMENTS[name]}) -%}}\n    {{{{ old_{name}('user_agent') }}}}\n{{%- endmacro %}}\n\n"
    )


def line_marks(code: str) -> str:
    """Enough to tell which lines of another text are the same."""
    lines = (" ".join(line.split()).encode(errors="replace") for line in with_new_names(code).splitlines())
    return "".join(base64.b64encode(hashlib.sha256(line).digest()).decode()[:_MARK_LENGTH] for line in lines)


def merged(old_marks: str, edited: str, new: str) -> str | None:
    """The new version of a file with the user's edits of the old one. None if both changed the same lines."""
    old, lines = wrap(old_marks, _MARK_LENGTH), new.splitlines()
    theirs, shift = _changes(old, new), 0
    for start, end, written in _changes(old, with_new_names(edited)):
        # One more condition belongs right after the last, whatever else has been put there.
        continues = bool(written and re.match(r"\s*(and|or)\b", written[0], re.IGNORECASE))
        for first, last, _ in theirs:
            if (first < end and start < last) or (first == last == start == end and not continues):
                return None
        moved = sum(len(put) - (last - first) for first, last, put in theirs if last <= start and first < end)
        lines[start + moved + shift : end + moved + shift] = written
        shift += len(written) - (end - start)
    return "\n".join(lines) + "\n"


def _changes(old: list[str], code: str) -> list[_Change]:
    matcher = SequenceMatcher(None, old, wrap(line_marks(code), _MARK_LENGTH), autojunk=False)
    lines = code.splitlines()
    return [(start, end, lines[first:last]) for tag, start, end, first, last in matcher.get_opcodes() if tag != "equal"]
