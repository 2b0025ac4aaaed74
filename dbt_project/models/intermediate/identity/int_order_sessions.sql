{{ config(materialized='working_table') }}

with aliases as (
    {{ order_aliases() }}
),

mentions as (
    select
        coalesce(aliased_id, order_id) as sent_id,
        session_id,
        visitor_id,
        min(occurred_at) as occurred_at
    from {{ ref('fct_events') }}
    left join aliases on order_id = order_alias
    where
        {{ is_in_use('events.order_id') }} and order_id is not null
        -- A refund is often sent by staff or by a server, and is never where the order was placed.
        and coalesce(monetary_value, 0) >= 0
        {%- for word in setting('attribution.after_sale_words', []) if word %}
            and not regexp_matches(
                lower(concat_ws(' ', type, name)), regexp_escape({{ text(word | lower) }}) || '(\PL|$)'
            )
        {%- endfor %}
    group by sent_id, session_id, visitor_id
),

orders as (
    select
        order_id,
        {{ order_customer() }} as customer_id
    from {{ ref('fct_order_items') }}
    where
        {{ is_in_use('events.order_id') }} and {{ is_own_sale('left_out_reason') }}
        and {{ loose_order_id('order_id') }} in (select {{ loose_order_id('mentions.sent_id') }} from mentions)
    group by order_id
),

matched as (
    select
        orders.order_id,
        orders.customer_id,
        mentions.session_id,
        mentions.visitor_id,
        min(mentions.occurred_at) as occurred_at
    from mentions
    inner join orders on {{ loose_order_id('mentions.sent_id') }} = {{ loose_order_id('orders.order_id') }}
    where mentions.sent_id = orders.order_id or mentions.sent_id not in (select exact.order_id from orders as exact)
    group by orders.order_id, orders.customer_id, mentions.session_id, mentions.visitor_id
),

ranked as (
    select
        *,
        row_number() over (partition by order_id order by occurred_at, session_id) = 1 as is_placed_here,
        min(customer_id) over device <> max(customer_id) over device as has_other_customers
    from matched
    window device as (partition by visitor_id)
),

-- Whoever opens the orders of several customers works for the shop.
buyers as (
    select * from ranked
    where is_placed_here or has_other_customers is not true
),

-- Some systems book all guests to one account, which is no person.
shared_accounts as (
    select customer_id from buyers
    group by customer_id
    having
        count(distinct visitor_id) > {{ setting('attribution.max_devices_per_customer') }}
        or {{ is_shared_account('customer_id') }}
)

select
    buyers.order_id,
    buyers.session_id,
    buyers.occurred_at,
    buyers.is_placed_here,
    if(shared_accounts.customer_id is null, buyers.customer_id, null) as buyer_id
from buyers
left join shared_accounts on buyers.customer_id = shared_accounts.customer_id
