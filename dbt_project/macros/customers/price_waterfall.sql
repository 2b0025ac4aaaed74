{# The steps from list price to margin. `totals` has a row for each customer, with the sums of `line_measures`. #}
{% macro price_waterfall(totals) -%}
    {%- set steps = [('List price', true, 'list_revenue')] %}
    {%- set unnamed = ['revenue - list_revenue'] %}
    {%- for column in fact('discount_columns', []) %}
        {%- do steps.append((column | replace('_', ' ') | capitalize, false, '-' ~ quoted(column))) %}
        {%- do unnamed.append('coalesce(' ~ quoted(column) ~ ', 0)') %}
    {%- endfor %}
    {%- do steps.extend([
        ('Other discounts', false, unnamed | join(' + ')),
        ('Invoice price', true, 'revenue'),
        ('Revenue with unknown cost', false, 'revenue_with_margin - revenue'),
        ('Cost', false, 'margin - revenue_with_margin'),
        ('Margin', true, 'margin')
    ]) %}

    with steps as (
        {%- for step, is_total, amount in steps %}
            {{ 'union all' if not loop.first }}
            select
                customer_id,
                {{ loop.index }} as position,
                {{ text(step) }} as step,
                {{ is_total | lower }} as is_total,
                ({{ amount }})::decimal(18, 4) as amount
            from {{ totals }}
        {%- endfor %}
    )

    -- Where no cost is known, the waterfall ends at the invoice.
    select * from steps
    where amount <> 0 or (is_total and amount is not null)
{%- endmacro %}
