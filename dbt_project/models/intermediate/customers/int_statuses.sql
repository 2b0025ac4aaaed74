{{ config(schema='internal') }}

with sent as (
    select status from {{ source('collection', 'order_items') }}
    where {{ is_in_use('order_items.status') }} and status is not null
    union
    select status from {{ source('collection', 'orders') }}
    where status is not null
),

listed as (
    select
        sent.status,
        -- A word that stands in the seed twice, with two meanings, has none.
        if(count(distinct seed.status_class) = 1, min(seed.status_class), null) as status_class
    from sent
    left join {{ ref('order_statuses') }} as seed
        on
            {{ status_word('sent.status') }} = {{ status_word('seed.status') }}
            and (seed.is_exact is not true or sent.status = seed.status)
    group by sent.status
),

chosen as (
    select
        *,
        {%- for kind, statuses in {
            'sale': setting('insights.sale_statuses', []), 'non_sale': setting('insights.non_sale_statuses', [])
        }.items() %}
            {{ status_word('listed.status') }} in (
                select {{ status_word('named.status') }}
                from unnest({{ text_list(statuses) }}) as named (status)
            ) as is_set_as_{{ kind }},
        {%- endfor %}
        status_class in ('cancelled', 'payment_pending', 'refunded', 'not_a_sale') as is_listed_as_non_sale
    from listed
)

select
    status,
    case
        when is_set_as_sale and is_set_as_non_sale then 'unknown_status'
        when is_set_as_sale then null
        when is_listed_as_non_sale then status_class
        when is_set_as_non_sale then 'not_a_sale'
        when status_class = 'sale' then null
        else 'unknown_status'
    end as status_class
from chosen
