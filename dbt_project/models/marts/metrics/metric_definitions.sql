{%- set growth = '(sum($) - sum($_year_before)) / nullif(abs(sum($_year_before)), 0)' %}
{#- With no sale the margin is 0. With sales that all lack a cost, it is unknown. #}
{%- set margin =
    'if(bool_or(revenue <> 0) and not bool_or(revenue_with_margin <> 0), null, coalesce(sum(margin), 0))' %}
{%- set attributed = [
    ('orders', 'Orders', 'quantity', 'coalesce(sum(orders), 0)'),
    ('revenue', 'Revenue', 'money', 'coalesce(sum(revenue), 0)'),
    ('margin', 'Margin', 'money', margin),
    ('costed_share', 'Cost known for', 'share',
        'if(sum(revenue) <> 0, least(greatest(sum(revenue_with_margin) / sum(revenue), 0), 1), null)'),
    ('new_customers', 'New customers', 'quantity', 'coalesce(sum(new_customers), 0)'),
] %}
{%- set metrics = {
    'fct_sessions': [
        ('visitors', 'Unique visitors', 'count', 'count(distinct visitor_id)'),
    ],
    'traffic_daily': [
        ('visits', 'Visits', 'count', 'coalesce(sum(visits), 0)'),
        ('page_views', 'Page views', 'count', 'coalesce(sum(page_views), 0)'),
        ('occurrences', 'Occurrences', 'count', 'coalesce(sum(occurrences), 0)'),
        ('bounce_rate', 'Bounce rate', 'share', 'sum(bounces) / sum(visits)'),
        ('pages_per_visit', 'Pages per visit', 'ratio', 'sum(page_views) / sum(visits)'),
        ('seconds_per_visit', 'Time per visit', 'seconds', 'sum(time_on_site_seconds) / sum(visits)'),
        ('conversions', 'Conversions', 'count', 'coalesce(sum(conversions), 0)'),
        ('conversions_per_visit', 'Conversions per visit', 'ratio', 'sum(conversions) / sum(visits)'),
        ('value_per_visit', 'Value per visit', 'ratio', 'sum(engagement_value) / sum(visits)'),
        ('monetary_value', 'Monetary value', 'money', 'coalesce(sum(monetary_value), 0)'),
    ],
    'paths_daily': [
        ('visits', 'Visits', 'count', 'coalesce(sum(visits), 0)'),
        ('exits', 'Exits', 'count', 'coalesce(sum(exits), 0)'),
        ('exit_rate', 'Exit rate', 'share', 'sum(exits) / sum(visits)'),
        ('seconds_per_visit', 'Time on page', 'seconds', 'sum(duration_seconds) / sum(visits)'),
        ('value_per_exit', 'Value per exit', 'ratio', 'sum(exit_value) / nullif(sum(exits), 0)'),
        ('value_per_onward_visit', 'Value per onward visit', 'ratio',
            'sum(engagement_value - exit_value) / nullif(sum(visits - exits), 0)'),
        ('lost_value', 'Value lost', 'count',
            'greatest(0, sum(exits) * sum(engagement_value - exit_value) / nullif(sum(visits - exits), 0)'
            ~ ' - sum(exit_value))'),
    ],
    'attribution_daily': attributed,
    'marketing_daily': [
        ('visits', 'Visits', 'count', 'coalesce(sum(visits), 0)'),
        ('spend', 'Spend', 'money', 'coalesce(sum(spend), 0)'),
    ] + attributed + [
        ('return_on_spend', 'Return on spend', 'ratio', 'sum(revenue) / nullif(sum(spend), 0)'),
        ('margin_after_spend', 'Margin after spend', 'money', margin ~ ' - coalesce(sum(spend), 0)'),
        ('cost_per_new_customer', 'Cost of a new customer', 'price',
            'nullif(sum(spend), 0) / nullif(sum(new_customers), 0)'),
    ],
    'customer_monthly': [
        ('revenue', 'Revenue', 'money', 'coalesce(sum(revenue), 0)'),
        ('margin', 'Margin', 'money', 'sum(margin)'),
        ('margin_share', 'Margin %', 'share', 'sum(margin) / nullif(sum(revenue_with_margin), 0)'),
    ],
    'customer_insights': [
        ('pricing_opportunity', 'Pricing opportunity', 'money', 'coalesce(sum(pricing_opportunity), 0)'),
        ('upsell_opportunity', 'Up-sell opportunity', 'money', 'coalesce(sum(upsell_opportunity), 0)'),
        ('cross_sell_opportunity', 'Cross-sell opportunity', 'money', 'coalesce(sum(cross_sell_opportunity), 0)'),
        ('opportunity', 'Total opportunity', 'money',
            'coalesce(sum(pricing_opportunity + upsell_opportunity + cross_sell_opportunity), 0)'),
    ],
    'customer_periods': [
        ('active_customers', 'Active customers', 'count', 'count(*) filter (is_active)'),
        ('revenue', 'Revenue', 'money', 'sum(revenue)'),
        ('revenue_year_before', 'Revenue a year before', 'money', 'sum(revenue_year_before)'),
        ('revenue_growth', 'Revenue change', 'change', growth.replace('$', 'revenue')),
        ('margin', 'Margin', 'money', 'sum(margin)'),
        ('margin_year_before', 'Margin a year before', 'money', 'sum(margin_year_before)'),
        ('margin_growth', 'Margin change', 'change', growth.replace('$', 'margin')),
        ('quantity', 'Quantity', 'quantity', 'sum(quantity)'),
        ('quantity_growth', 'Volume change', 'change', growth.replace('$', 'quantity')),
    ],
} %}
{%- set better_when_lower = ['bounce_rate', 'exits', 'exit_rate', 'lost_value', 'cost_per_new_customer'] %}

{%- for table_name, definitions in metrics.items() %}
    {{ 'union all' if not loop.first }}
    {%- for name, label, unit, expression in definitions %}
        {{ 'union all' if not loop.first }}
        select
            {{ text(table_name) }} as table_name,
            {{ text(name) }} as metric,
            {{ loop.index }} as position,
            {{ text(label) }} as label,
            {{ text(unit) }} as unit,
            {{ text(expression) }} as expression,
            {{ 'true' if name in better_when_lower else 'false' }} as is_lower_better
    {%- endfor %}
{%- endfor %}
