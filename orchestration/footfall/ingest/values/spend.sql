-- Each row of ad spend, with a verdict on those that are no spend of their own.
create table {table} as
with cells as (
    select
        _row_id, _problem, _row_id >> 32 as delivery, _row_id & 4294967295 as line,
        spend_date, spend_end_date, source, channel, campaign, currency, spend, clicks, impressions, updated_at,
        [{others}]::varchar[] as others,
        coalesce(spend_end_date <> spend_date, false) as is_period,
        -- Google puts `Total: Account` in the first column, whichever that is, and has such rows for each day too.
        len([one for one in if(campaign is null, others, [campaign]) if regexp_matches(one, {total_of})]) > 0 as is_labelled,
        -- A pivot table has `All` where a row sums up those below it.
        list_contains(others, 'All') as says_all,
        campaign is null or regexp_matches(campaign, {totals_label}) as is_unnamed
    from ({rows})
),

summed as (
    select
        *,
        not is_labelled and not is_unnamed and not says_all as is_detail,
        count(*) filter (is_detail) over file as details,
        least(0.005 * details, 0.5) as rounding,
        sum(spend) filter (is_detail) over file as of_file,
        sum(spend) filter (is_detail) over day as of_day,
        sum(spend) filter (is_detail) over (partition by delivery, spend_date, campaign) as of_campaign,
        sum(impressions) filter (is_detail) over day as impressions_of_day
    from cells
    window file as (partition by delivery), day as (partition by delivery, spend_date)
),

judged as (
    select
        *,
        is_unnamed and least(abs(spend - of_file), abs(spend - of_day)) <= rounding as adds_up,
        is_labelled
        -- Spend with no campaign is ordinary, and may equal the rest by chance. So something else must show a total.
        or (adds_up and ({has_periods} or campaign is not null or spend_date is null or impressions = impressions_of_day))
        or (says_all and abs(spend - of_campaign) <= rounding) as is_total
    from summed
)

select
    *,
    case
        when is_total then {no_data}
        -- Meta lists campaigns that did not run, with empty figures.
        when {has_impressions} and _problem = {no_spend} and coalesce(impressions, 0) = 0 and coalesce(clicks, 0) = 0
            then {no_data}
        when {has_periods} and is_unnamed and details > 0 and _problem is null
            then 'has no campaign, like a row of totals, but is not the sum of the others. Remove it, or name its campaign'
        when {is_mapped} and adds_up and details > 1 and spend <> 0 and _problem is null
            then 'has no campaign and is the sum of the others, like a row of totals. Remove it, or name its campaign'
    end as _verdict
from judged
