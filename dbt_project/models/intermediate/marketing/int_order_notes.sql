{{ config(schema='internal', meta={'notes': 'from this'}) }}

with sales as not materialized (
    select
        order_id,
        _source as source,
        customer_id
    from {{ ref('int_order_parts') }}
    where _left_out_reason is null and _top_sign >= 0
),

sources as (
    select
        source,
        source > min(source) over () as has_earlier,
        source < max(source) over () as has_later
    from {{ ref('int_sales_days') }}
    where left_out_reason is null
    group by source
),

-- With one source both are empty, and no order is read. Unless they are materialized, DuckDB joins all orders first.
{% for name, has_other in (('earlier_sales', 'has_later'), ('further_sales', 'has_earlier')) %}
    {{ name }} as materialized (
        select distinct * from sales
        where source in (
            select sources.source from sources
            where sources.{{ has_other }}
        )
    ),
{% endfor %}

clashes as (
    select
        sales.source,
        further_sales.source as further_source,
        count(distinct sales.order_id) as orders,
        min(sales.order_id) as example
    from earlier_sales as sales
    inner join further_sales on sales.order_id = further_sales.order_id
    where sales.source < further_sales.source and sales.customer_id <> further_sales.customer_id
    group by all
)

select
    concat_ws(' ', 'sources', source, further_source) as subject,
    format(
        'The sources {} and {} give {:,} order {}, such as "{}", to different customers, and each counts as one order. '
        || 'Give one source an id_prefix, or merge the customers if they are the same.',
        source, further_source, orders, if(orders = 1, 'id', 'ids'), example
    ) as message,
    0::bigint as amounts_without_rate
from clashes
union all
select
    'accounts' as subject,
    format(
        'These customers have ordered from more than {} devices, so their orders are credited to the person of each '
        || 'visit: "{}". Put each in [attribution] shared_accounts if many people use it, '
        || 'else raise max_devices_per_customer.',
        {{ setting('attribution.max_devices_per_customer') }},
        string_agg(distinct customer_id, '", "' order by customer_id)
    ) as message,
    0 as amounts_without_rate
from {{ ref('int_notable_orders') }}
where person_id <> customer_id and not {{ is_shared_account('customer_id') }}
having count(*) > 0
