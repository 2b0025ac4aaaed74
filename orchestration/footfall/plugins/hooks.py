"""The hooks that a plug-in can implement. Each call is made at least once, and again for as long as it raises."""

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import pyarrow

    from footfall.settings import Settings

PROJECT = "footfall"
hookimpl = pluggy.HookimplMarker(PROJECT)
_hookspec = pluggy.HookspecMarker(PROJECT)


@_hookspec
def records_collected(entity: str, source: str, records: "pyarrow.Table", call_id: str, settings: "Settings") -> None:
    """New or changed records have been committed. A repeated call has the same `call_id`."""


@_hookspec
def contacts_forgotten(contact_ids: list[str], visitor_ids: list[str], call_id: str, settings: "Settings") -> None:
    """These people have been erased, and other systems should erase them too."""
