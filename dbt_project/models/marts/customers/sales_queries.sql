{%- set waterfall -%}
    with totals as materialized (select customer_id, {{ line_sums() }} from sales group by customer_id)
    select * from ({{ price_waterfall('totals') }})
{%- endset %}

-- Reading the window ties this model to the insights, so that both are always published together.
select
    unnest(['revenue_bridge', 'price_waterfall']) as query_name,
    unnest([{{ text(revenue_bridge('sales')) }}, {{ text(waterfall) }}]) as query
from {{ ref('insights_window') }}
