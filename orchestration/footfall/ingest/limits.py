"""Bounds on input, far above real use. Past one, a file is refused before it costs time or memory."""

MAX_LINE_BYTES = 16 << 20
MAX_COLUMNS = 2_000
MAX_NESTING = 64
"""Levels of objects and lists in a record."""
MAX_TITLE_ROWS = 100
MAX_EXPANSION = 500
"""How many times its own size a compressed file may unpack to, beyond the allowance."""
UNPACKED_ALLOWANCE_BYTES = 256 << 20
MAX_SHEET_BYTES = 4 << 30
ENCODING_BYTES = 128 << 20
"""How much of a file decides its encoding. The rest has to fit that."""
FIRST_YEAR, END_YEAR = 1900, 2200


def max_unpacked_bytes(packed_bytes: int) -> int:
    return max(UNPACKED_ALLOWANCE_BYTES, packed_bytes * MAX_EXPANSION)
