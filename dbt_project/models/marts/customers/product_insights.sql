with monthly as (
    select
        product_id,
        pricing_month,
        {{ each_column(['revenue', 'margin', 'quantity', 'revenue_with_margin'], 'sum($)') }}
    from {{ ref('customer_product_monthly') }}
    where product_id is not null
    group by product_id, pricing_month
),

products as (
    {{ with_health('(' ~ yearly_sums('monthly', 'product_id') ~ ')') }}
),

names as (
    select
        product_id,
        -- Stock corrections come as lines without a price, with a note such as "damaged" for a name.
        arg_max(product_name, (is_priced is true, latest_at, product_name)) as product_name
    from {{ ref('int_product_names') }}
    group by product_id
)

select
    products.product_id,
    coalesce(records.product_name, names.product_name) as product_name,
    records.category,
    {{ health_columns('products') }},
    {{ share_class(
        'products.revenue', 'products.product_id', setting('insights.revenue_class_shares', []), 'ABCD'
    ) }} as revenue_class,
    {{ share_class(
        'products.quantity', 'products.product_id', setting('insights.volume_class_shares', []),
        ['Very High', 'High', 'Normal', 'Low']
    ) }} as volume_class,
    case
        when round(products.margin_share, 12) > {{ setting('insights.specialty_margin') }} then 'Specialty'
        when products.margin_share is not null then 'Commodity'
    end as product_type,
    coalesce(
        {{ reads_like_no_goods('coalesce(records.product_name, names.product_name, products.product_id)') }}
        or {{ reads_like_no_goods('records.category') }},
        false
    ) and products.product_id not in {{ text_list(setting('insights.goods', [])) }} as is_probably_not_goods,
    {{ health_evidence_columns('products') }}
from products
left join names on products.product_id = names.product_id
left join {{ source('collection', 'products') }} as records on products.product_id = records.product_id
