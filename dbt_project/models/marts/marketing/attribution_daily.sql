{%- set amounts = {
    'orders': 'orders',
    'revenue': 'revenue',
    'margin': 'margin',
    'revenue_with_margin': 'revenue_with_margin',
    'new_customers': 'if(is_new_customer, orders, 0)'
} %}

with shares as (
    select
        order_date,
        channel,
        campaign,
        {%- for name, amount in amounts.items() %}
            ({{ amount }})::double as {{ name }},
        {%- endfor %}
        unnest({{ text_list(attribution_models()) }}) as model,
        unnest([{{ attribution_models() | join(', ') }}]) as weight
    from {{ ref('attribution_touches') }}
)

select
    order_date,
    model,
    channel,
    campaign,
    {{ each_column(amounts | list, exact_sum('weight * $')) }}
from shares
where weight > 0
group by order_date, model, channel, campaign
