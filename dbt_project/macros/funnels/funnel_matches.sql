{# The events that match any step, each with its `entrant`, which is a person or a session, and its `session`.
   `session` is SQL that tells sessions apart. Each of the `spans` has some days, the key that joins their people, and
   the parts of those days that are joined in one go. The numbers are narrow, since DuckDB sorts faster by up to 24 bytes. #}
{% macro funnel_matches(funnel, conditions, events, sessions, people, session, spans, start=none, end=none) -%}
    {%- set is_ranked = funnel.per == 'person' and session == 'session_id' -%}
    {%- for days, key, parts in spans %}
    {{ 'union all' if not loop.first }}
    (
    with matching as (
        select
            {{ session }} as session,
            {{- ' ' ~ key ~ ' as key,' if key != session }}
            epoch_us(occurred_at) as at_us,
            position::integer as position
            {%- for condition in conditions %},
            {{ condition.exact }} as is_step_{{ loop.index }}
            {%- endfor %}
        from {{ events }}
        where
            {{ days }} and ({{ conditions | map(attribute='rough') | unique(case_sensitive=true) | join(' or ') }})
            {%- if start %}
            and occurred_at >= {{ local_midnight("date '" ~ start ~ "'") }}
            {%- endif %}
            {%- if end %}
            and occurred_at < {{ plus_seconds(local_midnight("date '" ~ end ~ "'"), funnel.within_seconds) }}
            {%- endif %}
    )
    {%- for part in parts %}
    {{ 'union all' if not loop.first }}
    select
        {{ 'people.person_number::integer' if funnel.per == 'person' else 'session' }} as entrant,
        matching.* {{- ' exclude (key)' if key != session }}
        {{- ', people.session_rank' if is_ranked }}
    from matching
    {%- if funnel.per == 'person' %}
    inner join (
        {%- if is_ranked %}
        {{ funnel_ranked_people(sessions, people, part) }}
        {%- else %}
        select {{ key }} as key, person_number from {{ people }} where {{ part }}
        {%- endif %}
    ) as people on people.key = matching.{{ 'session' if key == session else 'key' }}
    {%- endif %}
    {%- endfor %}
    )
    {%- endfor %}
{%- endmacro %}


{# For tables without `session_in_day`: each session's person, and a rank in the order that the index would have.
   So events of the same time follow each other in the same way, whenever their days were built. #}
{% macro funnel_ranked_people(sessions, people, days) -%}
    select
        session_id as key,
        person_number,
        (row_number() over (order by session_date, visitor_id, sent.source_session_id, started_at))::integer as session_rank
    from {{ people }}
    left join (
        select session_id, source_session_id from {{ sessions }} where {{ days }} and source_session_id is not null
    ) as sent using (session_id)
    where {{ days }}
{%- endmacro %}


{# What tells the sessions of these tables apart. Its order is that of `session_key` in analysis/session_keys.py. #}
{% macro funnel_session_key(events, people) %}
    {%- set gaps -%}
        (select 1 from {{ people }} where session_in_day is null limit 1)
        union all
        (select 1 from ({{ with_session_in_day(events) }}) where session_in_day is null limit 1)
    {%- endset -%}
    {%- if not execute or model.resource_type == 'unit_test' or run_query(gaps) | length -%}
        {{ return('session_id') }}
    {%- endif -%}
    {{ return("((session_date - date '1970-01-01') * " ~ 2 ** 31 ~ ' + session_in_day)') }}
{% endmacro %}
