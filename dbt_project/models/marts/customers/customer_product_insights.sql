{{ config(materialized='pinned_view') }}

with sums as (
    {{ yearly_sums(ref('customer_product_monthly'), 'customer_id, product_id') }}
),

purchases as (
    {{ with_segment('(' ~ with_health('sums') ~ ')') }}
),

compared as (
    {{ with_opportunities('purchases') }}
)

select
    compared.customer_id,
    compared.product_id,
    {{ health_columns('compared') }},
    compared.unit_price,
    compared.segment_unit_price,
    compared.pricing_opportunity,
    compared.upsell_opportunity,
    if(compared.is_bought, 0, compared.cross_sell_value)::decimal(18, 4) as cross_sell_opportunity
from compared
