{{ config(materialized='by_day', meta={'waits_for_rebuild': true, 'diff_column': 'dimension'}) }}

{%- set events = ref('stg_events') %}

with sessions as not materialized (
    select * from {{ new_rows(ref('fct_sessions')) }}
    where {{ in_scope('session_date') }}
),

-- These have few values, so the sessions are read once for all of them.
{% set narrow = ['total', 'channel', 'campaign_group', 'device', 'browser', 'os', 'language', 'visitor_type'] -%}
combinations as materialized (
    select
        session_date,
        site,
        {{ narrow[1:] | join(', ') }},
        {{ session_measures() }}
    from sessions
    group by all
)

select * from {{ new_rows(ref('int_event_totals')) }}

{%- for name, dimension in session_dimensions().items() %}
    {%- set is_narrow = name in narrow and name not in own_dimensions('session') %}

    union all
    select
        session_date,
        site,
        {{ text(name) }} as dimension,
        {{ dimension_key(dimension.key) }} as dimension_key,
        {{ summed_measures() if is_narrow else session_measures() }},
        {{ 'sum(visits)::bigint' if is_narrow else 'count(*)' }} as occurrences
    from {{ 'combinations' if is_narrow else 'sessions' }}
    where {{ dimension.get('where') or 'true' }}
    group by all
{%- endfor %}

{%- for name, dimension in own_dimensions('event').items() %}

    union all
    select
        session_date,
        site,
        {{ text(name) }} as dimension,
        event_keys._key as dimension_key,
        {{ session_measures() }},
        sum(event_keys._count)::bigint as occurrences
    from ({{ keys_by_session(events, dimension) }}) as event_keys
    inner join sessions on event_keys._session_id = sessions.session_id
    group by all
{%- endfor %}
