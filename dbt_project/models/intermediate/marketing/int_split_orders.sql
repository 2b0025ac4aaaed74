{{ config(schema='internal') }}

with counted as not materialized (
    select * from {{ ref('int_order_parts') }}
    where _left_out_reason is null
),

-- Numbers sort faster than ids. Two ids with one hash only cost a needless look: the parts are joined by their ids.
repeated as (
    select id_hash from (select hash(order_id) as id_hash from counted)
    qualify id_hash = lag(id_hash) over (order by id_hash)
),

parts as materialized (
    select
        order_id,
        customer_id,
        ordered_at,
        _top_sign,
        _is_return as is_return,
        revenue,
        margin,
        revenue_with_margin
    from counted
    where hash(order_id) in (select repeated.id_hash from repeated)
),

signed as (
    select
        order_id,
        {{ order_customer('_top_sign') }} as customer_id,
        coalesce(min(ordered_at) filter (_top_sign >= 0), min(ordered_at)) as ordered_at,
        {{ is_return('max(_top_sign)', 'sum(revenue)') }} as is_return,
        {{ each_column(['revenue', 'margin', 'revenue_with_margin'], 'sum($)::decimal(18, 4)') }},
        1 as sign
    from parts
    group by order_id
    union all
    select
        * exclude (_top_sign),
        -1 as sign
    from parts
)

select
    *,
    {{ local_date('ordered_at') }} as order_date
from signed
