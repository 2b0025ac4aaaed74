"""The abbreviations that a time may give for its zone, each with the suffix that tells DuckDB the same."""

from datetime import datetime
from zoneinfo import ZoneInfo

_OFFSETS = {
    "+00": "z utc gmt ut wet",
    "+01": "bst west cet met mez wat",
    "+02": "cest mest mesz eet sast",
    "+03": "eest msk eat",
    "+07": "ict wib",
    "+08": "hkt sgt awst",
    "+09": "jst kst",
    "+09:30": "acst",
    "+10": "aest",
    "+10:30": "acdt",
    "+11": "aedt",
    "+12": "nzst",
    "+13": "nzdt",
    "-03": "brt adt",
    "-04": "edt",
    "-05": "est cdt",
    "-06": "mdt",
    "-07": "mst pdt",
    "-08": "pst akdt",
    "-09": "akst",
    "-10": "hst",
    " America/New_York": "et",
    " America/Chicago": "ct",
    " America/Denver": "mt",
    " America/Los_Angeles": "pt",
}
_ANY_YEAR = 2024


def abbreviations_in(zone_name: str) -> dict[str, str]:
    """Those with several meanings, such as CST and IST, are known only where they are this zone's own."""
    seasons = [datetime(_ANY_YEAR, month, 15, tzinfo=ZoneInfo(zone_name)) for month in (1, 7)]
    usual = {name: suffix for suffix, names in _OFFSETS.items() for name in names.split()}
    return usual | {f"{moment:%Z}".lower(): f"{moment:%z}" for moment in seasons}
