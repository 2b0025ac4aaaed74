"""What each ready source reads of its files. The script of the same name says what becomes of it."""

from footfall.ingest.ready.flat_formats import FLAT_FORMATS
from footfall.ingest.ready.tracker_formats import TRACKER_FORMATS

FORMATS = {**TRACKER_FORMATS, **FLAT_FORMATS}
