{{ config(meta={'dagster': {'ref': {'name': 'traffic_daily'}}}) }}

{%- set whole_dimensions = [] %}
{%- for name, dimension in session_dimensions().items() if not dimension.get('where') %}
    {%- do whole_dimensions.append(name) %}
{%- endfor %}
{%- set measures = [
    'visits', 'page_views', 'bounces', 'conversions', 'engagement_value', 'monetary_value', 'time_on_site_seconds'
] %}

-- Each session dimension adds up to the sessions, and the pages' occurrences to their page views.
with sessions as (
    select
        session_date,
        {{ session_measures() }}
    from {{ new_rows(ref('fct_sessions')) }}
    group by session_date
),

traffic as (
    select
        session_date,
        dimension,
        bool_or(dimension = 'total') over (partition by session_date) as has_total,
        sum(occurrences) as occurrences,
        {{ each_column(measures, 'sum($)') }}
    from {{ new_rows(ref('traffic_daily')) }}
    where dimension = 'page' or dimension in {{ text_list(whole_dimensions) }}
    group by session_date, dimension
)

select
    session_date,
    traffic.dimension
from sessions
full join traffic using (session_date)
where
    {{ is_up_to_date(ref('traffic_daily'), 'session_date') }}
    and if(
        traffic.dimension = 'page',
        traffic.occurrences is distinct from sessions.page_views or not traffic.has_total,
        (traffic.{{ measures | join(', traffic.') }}) is distinct from (sessions.{{ measures | join(', sessions.') }})
    )
