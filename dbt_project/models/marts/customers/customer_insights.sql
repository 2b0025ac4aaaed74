with customers as (
    {{ with_health(ref('int_customer_sums')) }}
),

opportunities as (
    {{ opportunities_by('customer_id') }}
)

select
    customers.customer_id,
    attributes.customer_name,
    attributes.customer_group,
    peers.segment,
    {{ health_columns('customers') }},
    {{ share_class(
        'customers.revenue', 'customers.customer_id', setting('insights.revenue_class_shares', []), 'ABCD'
    ) }} as revenue_class,
    {{ each_column(
        ['pricing_opportunity', 'upsell_opportunity', 'cross_sell_opportunity'], 'coalesce(opportunities.$, 0)'
    ) }},
    coalesce(opportunities.is_capped, false) as is_capped,
    peers.size_band,
    peers.size_band_from,
    peers.size_band_to,
    {{ health_evidence_columns('customers') }}
from customers
inner join {{ ref('dim_customers') }} as attributes on customers.customer_id = attributes.customer_id
inner join {{ ref('int_customer_peers') }} as peers on customers.customer_id = peers.customer_id
left join opportunities on customers.customer_id = opportunities.customer_id
