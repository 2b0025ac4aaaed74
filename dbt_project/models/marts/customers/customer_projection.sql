select
    customers.customer_id,
    (bounds.first_whole_month + to_months(bounds.l12m_months + steps.months_ahead))::date as pricing_month,
    {{ each_column(['revenue', 'margin', 'quantity'], '(customers.expected_$_90d / 3)::decimal(18, 4)') }},
    customers.costed_share
from {{ ref('customer_value') }} as customers
cross join {{ ref('insights_window') }} as bounds
cross join unnest([0, 1, 2]) as steps (months_ahead)
where customers.expected_revenue_90d is not null
