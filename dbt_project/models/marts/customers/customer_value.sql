{#- Four times a quarter would suppose that nobody leaves. Only the model knows how many do. #}
{%- set quarters_in_the_year -%}
    if(fitted.quarter_revenue >= 0.01, least(fitted.year_revenue / fitted.quarter_revenue, 4), 4)
{%- endset %}

with customers as (
    select * from {{ ref('int_purchase_histories') }}
    where not is_backtest
),

-- What a customer was worth while they bought. The window would show less of it, the longer they have been silent.
spans as (
    select
        customer_id,
        {{ month_of('last_purchase_date - interval 11 month') }} as first_month
    from customers
),

last_years as (
    select
        slices.customer_id,
        {{ each_column(['revenue', 'margin', 'quantity', 'revenue_with_margin'], 'sum(slices.$)') }}
    from {{ ref('int_customer_slices') }} as slices
    inner join spans on slices.customer_id = spans.customer_id
    where
        slices.slice_date >= spans.first_month
        and slices.slice_date < (select bounds.end_date from {{ ref('insights_window') }} as bounds)
    group by slices.customer_id
),

chosen as (
    select max(model_weight) as model_weight
    from {{ ref('forecast_accuracy') }}
    where is_chosen
)

select
    customers.customer_id,
    attributes.customer_name,
    attributes.customer_group,
    statuses.status,
    customers.purchase_days,
    customers.first_purchase_date,
    customers.last_purchase_date,
    statuses.silent_days,
    statuses.usual_gap_days,
    last_years.revenue::decimal(18, 4) as yearly_revenue,
    (greatest(yearly_revenue, 0) * statuses.share_at_risk)::decimal(18, 4) as revenue_at_risk,
    {%- for name, by_model, last_quarter in [
        ('orders_90d', 'quarter_orders', 'customers.last_quarter_orders'),
        ('revenue_90d', 'quarter_revenue', 'customers.last_quarter_revenue'),
        ('revenue_12m', 'year_revenue', quarters_in_the_year ~ ' * customers.last_quarter_revenue')
    ] %}
        {{ weighted_forecast('chosen.model_weight', 'fitted.' ~ by_model, last_quarter) }} as expected_{{ name }},
    {%- endfor %}
    {%- for span in ['90d', '12m'] %}
        {{ at_past_rate('expected_revenue_' ~ span, 'last_years.margin', 'last_years.revenue_with_margin') }}
            as expected_margin_{{ span }},
    {%- endfor %}
    {{ at_past_rate('expected_revenue_90d', 'greatest(last_years.quantity, 0)', 'last_years.revenue') }}
        as expected_quantity_90d,
    {{ costed_share('last_years.revenue_with_margin', 'last_years.revenue') }} as costed_share
from customers
cross join chosen
inner join {{ ref('int_customer_statuses') }} as statuses on customers.customer_id = statuses.customer_id
inner join last_years on customers.customer_id = last_years.customer_id
inner join {{ ref('dim_customers') }} as attributes on customers.customer_id = attributes.customer_id
left join {{ ref('int_model_forecasts') }} as fitted
    on customers.customer_id = fitted.customer_id and not fitted.is_backtest
