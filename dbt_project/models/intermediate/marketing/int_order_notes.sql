{{ config(schema='internal', meta={'notes': 'from this'}) }}

with sales as not materialized (
    select * from {{ ref('fct_order_items') }}
    where is_counted and revenue >= 0
),

-- With one source there are none, and then no line is read.
further_sources as (
    select distinct source from {{ ref('int_sales_days') }}
    where left_out_reason is null
    qualify source > min(source) over ()
),

further_sales as (
    select sales.* from sales
    semi join further_sources on sales.source = further_sources.source
),

clashes as (
    select
        sales.source,
        further_sales.source as further_source,
        count(distinct sales.order_id) as orders,
        min(sales.order_id) as example
    from sales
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
from {{ ref('fct_orders') }}
where {{ is_in_use('events.order_id') }} and person_id <> customer_id and not {{ is_shared_account('customer_id') }}
having count(*) > 0
