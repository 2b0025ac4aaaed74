{{ config(materialized='by_month', schema='internal') }}

{% call(is_due, month) for_changed_months() %}
    select
        product_id,
        {{ month }} as pricing_month,
        product_name,
        revenue <> 0 as is_priced,
        max(ordered_at) as latest_at
    from {{ ref('fct_order_items') }}
    where product_name is not null and {{ is_due if is_in_use('order_items.product_name') else 'false' }}
    group by all
{% endcall %}
