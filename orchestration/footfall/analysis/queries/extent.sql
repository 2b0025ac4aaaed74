with found as (
    select session_date, site, dimension
    from traffic_daily
    group by all
)

select
    min(session_date) as first_date,
    -- An event that is dated years ahead must not carry the default period away from the real ones.
    coalesce(max(session_date) filter (session_date <= date '{today}'), max(session_date)) as newest_date,
    list_sort(list(distinct coalesce(site, '{none}'))) as sites,
    list_sort(list(distinct dimension)) as dimensions
from found
