{{ config(
    materialized='by_month', schema='internal', meta={'only_selects_columns': true}
) }}

-- The attributes are part of the grain, which leaves only a few rows for each customer to choose among.
select
    customer_id,
    pricing_month,
    {%- for name, _, on_lines in customer_attributes() if on_lines %}
        {{ name }},
    {%- endfor %}
    _left_out_reason is null as _is_counted,
    _first_sale_at,
    _last_sale_at,
    _latest_at,
    line_count,
    _lines_with_margin,
    {{ each_column(line_measures(), '$::decimal(18, 4)') }}
from {{ ref('int_line_sums') }}
where not _is_day
