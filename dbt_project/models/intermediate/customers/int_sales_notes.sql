{{ config(schema='internal', meta={'notes': 'from this'}) }}

{%- set most_statuses_named = 30 %}

with days as (
    select * from {{ ref('int_sales_days') }}
),

waiting as (
    select
        left_out_reason as reason,
        coalesce(unknown_status, source) as subject,
        source_currency,
        min(order_date) as first_date,
        max(order_date) as last_date,
        sum(line_count)::bigint as line_count,
        sum(source_revenue) as amount
    from days
    where left_out_reason in ('unknown_status', 'same_days_as_shop', 'no_rate')
    group by all
),

repeated as (
    {{ repeated_payments() }}
),

formatted as (
    select
        *,
        format('{:,} {}', line_count, if(line_count = 1, 'line', 'lines')) as lines,
        concat_ws(' ', format('{:,.2f}', amount::double), source_currency) as money
    from waiting
),

statuses as (
    select
        list(format('"{}" ({}, {})', subject, lines, money) order by abs(amount) desc, subject, source_currency)
            as named
    from formatted
    where reason = 'unknown_status'
)

select
    'statuses' as subject,
    format(
        'Lines with an unknown status are left out: {}{}. Put each in [insights] sale_statuses or non_sale_statuses.',
        array_to_string(named[:{{ most_statuses_named }}], ', '),
        if(len(named) > {{ most_statuses_named }}, format(' and {:,} more', len(named) - {{ most_statuses_named }}), '')
    ) as message,
    0::bigint as amounts_without_rate
from statuses
where named is not null
union all
select
    concat_ws(' ', 'tracker', subject, source_currency) as subject,
    format(
        'The tracker {} reports sales for the same days as your shop, under other order ids. They are left out: '
        || '{}, {}, from {} to {}. Set [insights] tracker_sales = "same" if the shop has them too, else "separate".',
        formatted.subject, lines, money, first_date, last_date
    ) as message,
    0 as amounts_without_rate
from formatted
where reason = 'same_days_as_shop'
union all
select
    concat_ws(' ', 'rate', source_currency, subject) as subject,
    format(
        '{:,} lines in {} have no exchange rate for their date, and are left out: {} from the source {}, '
        || 'from {} to {}. Ingest exchange_rates.',
        line_count, source_currency, money, formatted.subject, first_date, last_date
    ) as message,
    line_count as amounts_without_rate
from formatted
where reason = 'no_rate'
union all
select
    concat_ws(' ', 'payments', source, shop) as subject,
    format(
        'The source {} has {:,} {}, such as "{}", with the buyer, time and amount of an order from {}, and both count. '
        || 'If they are the same sales, take its files back with `ingest --undo`. '
        || 'Else set [insights] stripe_sales = "separate".',
        source, count(*), if(count(*) = 1, 'payment', 'payments'), min(order_id), shop
    ) as message,
    0 as amounts_without_rate
from repeated
group by source, shop
union all
-- The reports take the only currency of the sales, but a rate for that one suggests that they are meant in another.
select distinct
    'currency' as subject,
    format(
        'Sales with no currency were taken for {0}, but {0} has an exchange rate. Set the reports'' `currency`.',
        currency
    ) as message,
    0 as amounts_without_rate
from {{ source('collection', 'exchange_rates') }}
where
    currency = {{ text(fact('sales_money.report')) }} and rate <> 1
    and (select bool_or(days.source_currency is null and days.left_out_reason is null) from days)
