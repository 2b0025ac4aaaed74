-- The campaigns with spend. Spend that names no campaign is set against its whole channel.
with chosen as (
    select * from marketing_daily
    where {condition}
),

whole as (
    select distinct channel from chosen
    where campaign = '(none)' and spend <> 0
)

select
    *,
    if(channel in (from whole), 'all of ' || channel, format('{{}} ({{}})', campaign, channel)) as name
from chosen
qualify sum(spend) over (partition by name) <> 0
