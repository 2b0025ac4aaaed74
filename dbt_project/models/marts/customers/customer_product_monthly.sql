{{ config(materialized='by_batch', meta={'month_checksums': 'int_window_months'}) }}

{% call(is_due, month) for_changed_months() %}
    select
        customer_id,
        product_id,
        {{ month }} as pricing_month,
        sum(revenue)::decimal(18, 4) as revenue,
        sum(margin)::decimal(18, 4) as margin,
        sum(quantity)::decimal(18, 4) as quantity,
        count(*) as line_count,
        sum(if(margin is null, null, revenue))::decimal(18, 4) as revenue_with_margin
    from {{ ref('int_window_lines') }}
    where {{ is_due }}
    group by all
{% endcall %}
