"""Prints every published table as JSON. It is run with whichever DuckDB is first on the path."""

import json
import sys

import duckdb


def main(path):
    db = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
    db.execute(f"set TimeZone = 'UTC'; attach '{path}' as reports (read_only); use reports")
    tables = {}
    for schema, name in db.execute("select table_schema, table_name from information_schema.tables").fetchall():
        try:
            rows = db.execute(f'from "{schema}"."{name}"').fetchall()
            tables[f"{schema}.{name}"] = sorted(json.dumps(row, default=str) for row in rows)
        except duckdb.Error as error:
            tables[f"{schema}.{name}"] = str(error)
    json.dump({"version": duckdb.__version__, "tables": tables}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1].replace("'", "''"))
