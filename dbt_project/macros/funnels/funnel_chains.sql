{# A chain is an event of the first step, then the earliest event of the second step after it, and so on while the time
   lasts. No other choice of events gets further from that start. This query has a row for each step that each chain
   reaches, with `entrant` (a person or a session), the start's `session_uuid` and `started_us`, `steps_reached`,
   `seconds_2` and so on, and a `rank` that is least for the best chain. Chains start from `start` until before `end`. #}
{% macro funnel_chains(funnel, conditions, events, people, start=none, end=none) -%}
    {%- set steps = range(1, conditions | length + 1) -%}
    {%- set until = local_midnight("date '" ~ end ~ "'") if end else none -%}
    with matching as (
        select
            session_uuid,
            epoch_us(occurred_at) as at_us,
            position
            {%- for condition in conditions %},
            ({{ condition.exact }}) as is_step_{{ loop.index }}
            {%- endfor %}
        from {{ events }}
        where
            ({{ conditions | map(attribute='rough') | unique(case_sensitive=true) | join(' or ') }})
            {%- if start %}
            and occurred_at >= {{ local_midnight("date '" ~ start ~ "'") }}
            {%- endif %}
            {%- if end %}
            and occurred_at < {{ plus_seconds(until, funnel.within_seconds) }}
            {%- endif %}
    ),

    matches as materialized (
        select
            matching.* exclude (position),
        {%- if funnel.per == 'session' %}
            session_uuid as entrant,
            position as place
        from matching
        {%- else %}
            people.person_number as entrant,
            {#- An asof join orders by one value. This has the time, then the position, then the start of the session's id. #}
            at_us::hugeint * {{ 2 ** 64 }} + ((position << 32) + (matching.session_uuid::uhugeint >> 96)::bigint) as place
        from matching
        inner join {{ people }} as people on matching.session_uuid = people.session_uuid
        {%- endif %}
    ),

    step_1 as not materialized (
        select entrant, session_uuid, at_us as started_us, place as first_place, at_us, place
        from matches
        where is_step_1 {{- ' and at_us < epoch_us(' ~ until ~ ')' if end }}
    )
    {%- for step in steps[1:] %},

    step_{{ step }} as materialized (
        select
            chains.* replace (following.at_us as at_us, following.place as place),
            (following.at_us - chains.at_us) / 1e6 as seconds_{{ step }}
        from step_{{ step - 1 }} as chains
        asof inner join (
            {#- The join sorts these, and few entrants are left by the later steps. #}
            select entrant, at_us, place from matches
            where is_step_{{ step }} {{- ' and entrant in (select entrant from step_' ~ (step - 1) ~ ')' if step > 2 }}
        ) as following on chains.entrant = following.entrant and chains.place < following.place
        where following.at_us - chains.started_us <= {{ funnel.within_seconds * 1000000 }}
    )
    {%- endfor %}
    {% for step in steps %}
    {{ 'union all by name ' if not loop.first -}}
    select * exclude (first_place, at_us, place), {{ step }} as steps_reached, first_place - {{ step * 2 ** 119 }} as rank
    from step_{{ step }}
    {%- endfor %}
{%- endmacro %}


{# The best of the chains that share their `keys`: the one that gets furthest, and of those the earliest. #}
{% macro funnel_best(funnel, chains, keys, columns) -%}
    select
        {{ keys }},
        max(steps_reached) as steps_reached
        {%- for column in columns + funnel_seconds_columns(funnel) %},
        arg_min({{ column }}, rank) as {{ column }}
        {%- endfor %}
    from ({{ chains }})
    group by all
{%- endmacro %}


{% macro funnel_seconds_columns(funnel) %}
    {%- set columns = [] -%}
    {%- for step in range(2, funnel.steps | length + 1) -%}
        {%- do columns.append('seconds_' ~ step) -%}
    {%- endfor -%}
    {{ return(columns) }}
{% endmacro %}


{# Where DuckDB expects few chains it would compare each with all events, and it expects fewer with each step. #}
{% macro funnel_sql_header() -%}
    set asof_loop_join_threshold = 0;
{%- endmacro %}
