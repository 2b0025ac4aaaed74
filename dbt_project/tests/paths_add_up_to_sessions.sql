{{ config(meta={'dagster': {'ref': {'name': 'paths_daily'}}}) }}

{%- set pages = path_maps().pages %}
{%- set depth = depth_of(pages) %}

-- A session with page views enters the `pages` map once, and leaves it once unless it goes deeper than the map.
with counts as (
    select
        session_date,
        count_if(page_views > 0) as entries,
        count_if(page_views between 1 and {{ depth }}) as exits
    from {{ new_rows(ref('fct_sessions')) }}
    group by session_date
    union all
    select
        session_date,
        -sum(if(depth = 1, visits, 0)) as entries,
        -sum(exits) as exits
    from {{ new_rows(ref('paths_daily')) }}
    where map = 'pages'
    group by session_date
)

select session_date
from counts
where
    {{ is_up_to_date(ref('paths_daily'), 'session_date') }}
    and {{ not (pages.get('goal') or pages.get('filter')) }}
group by session_date
having sum(entries) <> 0 or sum(exits) <> 0
