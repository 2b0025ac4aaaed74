"""What `type: footfall` in profiles.yml stands for: dbt-duckdb, with the installed Footfall's package imported.

dbt loads this module before it reads a project, whichever program runs it. The credentials are dbt-duckdb's own, so
from then on dbt and all packages see the adapter `duckdb`.
"""

import atexit
import gc

from dbt.adapters.base.plugin import AdapterPlugin
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.impl import DuckDBAdapter

from footfall.dbt.internals import import_package, speed_up
from footfall.dbt.project import PACKAGE, bundled_project
from footfall.garbage import collect_garbage_rarely
from footfall.own_project.amending import OwnFiles, amend


class _Adapter(DuckDBAdapter):
    @classmethod
    def type(cls) -> str:
        return PACKAGE


collect_garbage_rarely()
# Python would otherwise spend half a second taking dbt's objects apart.
atexit.register(gc.freeze)
speed_up()
import_package(lambda **found: amend(OwnFiles(**found)))
Plugin = AdapterPlugin(_Adapter, DuckDBCredentials, str(bundled_project()), ["duckdb"], PACKAGE)  # type: ignore[arg-type]
