{{ config(materialized='by_day', meta={'waits_for_rebuild': true, 'diff_column': 'dimension'}) }}

{%- set events = ref('stg_events') %}

with sessions as not materialized (
    select * from {{ new_rows(ref('fct_sessions')) }}
    where {{ in_scope('session_date') }}
)

select * from {{ new_rows(ref('int_event_totals')) }}

{%- for name, dimension in session_dimensions().items() %}

    union all
    select
        session_date,
        site,
        {{ text(name) }} as dimension,
        {{ dimension_key(dimension.key) }} as dimension_key,
        {{ session_measures() }},
        count(*) as occurrences
    from sessions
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
