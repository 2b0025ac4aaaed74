"""Undoes the escapes of URLs, HTML and JSON, so that all spellings of a text become one."""

import html
import re
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

_BYTES = r"(?:(?:%|\\x)[0-9a-fA-F]{2})+"
_UNITS = r"(?:[%\\]u[0-9a-fA-F]{4})+"
# A named entity needs its semicolon, or `&notify=` would be taken for one.
_ENTITY = r"&(?:#0*[0-9]{1,7};?|#[xX]0*[0-9a-fA-F]{1,6};?|[A-Za-z0-9]{2,32};)"
# `\n` and its like stay, since a backslash before a name is as likely.
_QUOTED = r"""\\[\\/"']"""
_ESCAPE = re.compile(f"({_BYTES})|({_UNITS})|({_ENTITY})|{_QUOTED}")
_REPEATED = re.compile(r"(%)(?:25)+|(&)(?:amp;)+")
_MOST_PASSES = 64
"""Keeps the time linear. An escape that is simply repeated takes one pass, however often that is."""


def decoded(text: str) -> str:
    for _ in range(_MOST_PASSES):
        if not _ESCAPE.search(text):
            break
        before, text = text, _ESCAPE.sub(_unescaped, _REPEATED.sub(r"\1\2", text))
        # An escape that looks unfinished may only wait for the rest of it to be decoded, so those come last.
        if text == before and (text := _ESCAPE.sub(partial(_unescaped, is_lenient=True), text)) == before:
            break
    return text


def plain(texts: pa.Array) -> pa.Array:
    """Decoded, in lower case, and with `+` for a space as a form sends it."""
    texts = texts.cast(pa.large_string())
    has_escapes = pc.match_substring_regex(texts, _ESCAPE.pattern)
    if escaped := texts.filter(has_escapes).to_pylist():
        texts = pc.replace_with_mask(texts, has_escapes, pa.array(map(decoded, escaped), pa.large_string()))
    return pc.replace_substring(pc.utf8_lower(texts), " ", "+")


def decoded_once(value: str) -> str:
    """As SQL. It is all that most URLs need, and many times as fast as `decoded`."""
    return f"if(contains({value}, '%'), coalesce(try(url_decode({value})), {value}), {value})"


def _unescaped(found: re.Match[str], is_lenient: bool = False) -> str:
    escaped_bytes, units, entity = found.groups()
    if entity and not (is_lenient or entity.endswith(";")):
        return entity
    if entity:
        return html.unescape(re.sub("(?<=[#xX])0+(?=[0-9a-fA-F])", "", entity))
    if units:
        return bytes.fromhex(re.sub(r"[%\\]u", "", units)).decode("utf-16-be", errors="replace")
    if not escaped_bytes:
        return found[0][1]
    content = bytes.fromhex(escaped_bytes.replace("%", "").replace("\\x", ""))
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1") if is_lenient else escaped_bytes
