{{ config(materialized='working_table') }}

{%- set factor = setting('insights.size_band_factor') %}

with customers as (
    select
        sums.customer_id,
        sums.revenue,
        attributes.{{ quoted(setting('insights.segment', '')) }} as segment,
        -- Rounded, so that a revenue on the edge of a band is in the upper one.
        if(sums.revenue > 0, floor(round(ln(sums.revenue) / ln({{ factor }}), 12)), null)::integer as size_band
    from {{ ref('int_customer_sums') }} as sums
    inner join {{ ref('dim_customers') }} as attributes on sums.customer_id = attributes.customer_id
)

select
    *,
    pow({{ factor }}, size_band) as size_band_from,
    pow({{ factor }}, size_band + 1) as size_band_to,
    count(*) over (partition by segment, size_band) as peers,
    dense_rank() over (order by segment, size_band)::integer as peer_group
from customers
