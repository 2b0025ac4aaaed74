{{ config(schema='internal') }}

{%- set choice = setting('insights.tracker_sales') %}
{#- A longer silence is taken for a missing export, as a missing month always is. #}
{%- set most_quiet_days = 27 %}

with reported as not materialized (
    select
        order_id,
        {{ loose_order_id('order_id') }} as order_key,
        {{ local_date('ordered_at') }} as order_date,
        amount < 0 as is_return,
        {{ is_tracker('_source') }} as is_tracked
    from (
        select
            order_id,
            ordered_at,
            coalesce(revenue, unit_price * sign(coalesce(quantity, 1))) as amount,
            _source
        from {{ source('collection', 'order_items') }}
        union all
        select
            order_id,
            ordered_at,
            price as amount,
            _source
        from {{ source('collection', 'orders') }}
        semi join {{ ref('int_orders_without_lines') }} using (order_id)
    )
    where {{ has_tracker_sales() }}
),

aliases as (
    {{ order_aliases() }}
),

-- An order is judged by its first day, so that its refunds go where it goes.
tracked as (
    select
        order_id,
        coalesce({{ loose_order_id('aliased_id') }}, reported.order_key) as order_key,
        min(order_date) as order_date
    from reported
    left join aliases on order_id = order_alias
    where is_tracked
    group by all
),

same_ids as (
    select
        order_key,
        bool_or(not is_return) as has_shop_sale,
        bool_or(is_return) as has_shop_return
    from reported
    semi join tracked using (order_key)
    where not is_tracked
    group by order_key
),

shop_days as (
    select distinct order_date from reported
    where not is_tracked and not is_return
),

-- The shop's quiet days are its days too: an ERP may book a weekend's orders on Monday.
covered_days as (
    select order_date + unnest(range(if(gap - 1 <= {{ most_quiet_days }}, gap, 1))::integer[]) as order_date
    from (
        select
            order_date,
            lead(order_date) over (order by order_date) - order_date as gap
        from shop_days
    )
),

classified as (
    select
        tracked.order_id,
        case
            when same_ids.has_shop_sale then 'replaced_by_shop'
            when tracked.order_date in (select covered_days.order_date from covered_days)
                then {{ text({'same': 'replaced_by_shop', 'separate': none}.get(choice, 'same_days_as_shop')) }}
        end as left_out_reason,
        coalesce(same_ids.has_shop_return, false) as has_shop_return
    from tracked
    left join same_ids using (order_key)
)

select * from classified
where left_out_reason is not null or has_shop_return
