{{ config(meta={'keeps_sent_columns': true}) }}

{%- set attributes = customer_attributes() %}

with from_lines as (
    select
        customer_id,
        {%- for name, _, on_lines in attributes if on_lines %}
            arg_max({{ name }}, (_latest_at, {{ name }})) as {{ name }},
        {%- endfor %}
        min(if(_is_counted, _first_sale_at, null)) as _first_order_at,
        max(if(_is_counted, _last_sale_at, null)) as _last_order_at,
        sum(if(_is_counted, revenue, 0)) as _revenue
    from {{ ref('int_customer_months') }}
    where customer_id is not null
    group by customer_id
)

select
    from_lines.customer_id,
    {%- for name, on_contacts, on_lines in attributes %}
        coalesce(
            {{ 'contacts.' ~ on_contacts if on_contacts else 'null' }},
            {{ 'from_lines.' ~ name if on_lines else 'null' }}
        )
            as {{ name }},
    {%- endfor %}
    from_lines._first_order_at as first_order_at,
    from_lines._last_order_at as last_order_at,
    from_lines._revenue as lifetime_revenue
from from_lines
left join {{ ref('dim_contacts') }} as contacts on from_lines.customer_id = contacts.contact_id
