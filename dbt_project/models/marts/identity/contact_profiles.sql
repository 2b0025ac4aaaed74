with visits as (
    select
        contact_id,
        min(started_at) as first_seen_at,
        max(ended_at) as last_seen_at,
        count(*) as visits,
        count(distinct visitor_id) as devices,
        sum(engagement_value) as engagement_value
    from {{ ref('session_people') }}
    where contact_id is not null
    group by contact_id
),

customers as (
    select
        customer_id as contact_id,
        first_order_at,
        last_order_at,
        lifetime_revenue
    from {{ ref('dim_customers') }}
)

select
    contact_id,
    visits.first_seen_at,
    visits.last_seen_at,
    coalesce(visits.visits, 0) as visits,
    coalesce(visits.devices, 0) as devices,
    coalesce(visits.engagement_value, 0)::bigint as engagement_value,
    customers.first_order_at,
    customers.last_order_at,
    coalesce(customers.lifetime_revenue, 0) as revenue
from visits
full join customers using (contact_id)
full join {{ ref('dim_contacts') }} using (contact_id)
