"""Notes each model's builds apart. Whole tables start with none, so the next run builds them."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

_BUILDS = """
    create table model_builds as
    select builds.target, models.name as model, builds.key as part, version, builds.built_in, built_at, door
    from builds
    join models on models.area = builds.target
    where kind = 'day' and (area, name) in (select area, table_name from files where length(part) = 10)"""


def upgrade() -> None:
    op.execute(_BUILDS)
    op.drop_table("builds")
    keys = [sa.Column(name, sa.String, primary_key=True) for name in ("target", "model", "part")]
    types = {"version": sa.String, "built_in": sa.BigInteger, "built_at": sa.Double, "entry_point": sa.String}
    op.create_table("builds", *keys, *(sa.Column(name, type_, nullable=False) for name, type_ in types.items()))
    for statement in (
        "insert into builds select * from model_builds",
        "drop table model_builds",
        "delete from pool where kind in ('insights', 'batch', 'profiles', 'custom') or (kind = 'rate' and key > 'a')",
        "delete from models where area in ('a_draft', 'b_draft')",
        "update files set removed_in = added_in, removed_at = 0 where area in ('a_draft', 'b_draft')",
        "update state set key = 'fingerprint:' || substr(key, 10) || ':day' where substr(key, 1, 9) = 'premises:'",
        "delete from state where substr(key, 1, length(key) - 1) in ('round:', 'months:', 'next_sale_date:')",
    ):
        op.get_bind().exec_driver_sql(statement)
