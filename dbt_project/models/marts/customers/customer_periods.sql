with slices as (
    select * from {{ ref('int_customer_slices') }}
),

memberships as (
    select
        dates.slice_date,
        periods.period,
        dates.slice_date >= periods.start_date as is_now
    from (select distinct slice_date from slices) as dates
    cross join {{ ref('int_periods') }} as periods
    where
        (dates.slice_date >= periods.start_date and dates.slice_date < periods.end_date)
        or (
            dates.slice_date >= periods.start_year_before and dates.slice_date < periods.end_year_before
            and periods.has_year_before
        )
),

totals as (
    select
        slices.customer_id,
        {%- for measure in ['revenue', 'margin', 'quantity', 'revenue_with_margin'] %}
            sum(if(memberships.is_now, slices.{{ measure }}, null)) as {{ measure }},
            sum(if(memberships.is_now, null, slices.{{ measure }})) as {{ measure }}_year_before,
        {%- endfor %}
        memberships.period
    from slices
    inner join memberships on slices.slice_date = memberships.slice_date
    group by all
),

-- Everyone who has bought up to the as-of date, however long ago.
customers as (
    select
        customer_id,
        count(margin) > 0 as has_margin
    from slices
    where slice_date < (select max(ends.end_date) from {{ ref('int_periods') }} as ends)
    group by customer_id
)

select
    customers.customer_id,
    periods.period,
    periods.start_date,
    {%- for year, nothing in [('', '0'), ('_year_before', 'if(periods.has_year_before, 0, null)')] %}
        coalesce(totals.revenue{{ year }}, {{ nothing }}) as revenue{{ year }},
        -- No sales make no margin, but only for a customer whose margins are known at all.
        if(
            totals.revenue{{ year }} is null and customers.has_margin, {{ nothing }}, totals.margin{{ year }}
        ) as margin{{ year }},
        coalesce(totals.quantity{{ year }}, {{ nothing }}) as quantity{{ year }},
    {%- endfor %}
    totals.revenue is not null as is_active,
    totals.revenue_with_margin,
    {{ costed_share('totals.revenue_with_margin', 'totals.revenue') }} as costed_share,
    totals.revenue_with_margin_year_before,
    {{ costed_share('totals.revenue_with_margin_year_before', 'totals.revenue_year_before') }}
        as costed_share_year_before
from customers
cross join {{ ref('int_periods') }} as periods
left join totals on customers.customer_id = totals.customer_id and periods.period = totals.period
