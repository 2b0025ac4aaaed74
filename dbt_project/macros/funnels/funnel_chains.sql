{# A chain is an event of the first step, then the earliest event of the second step after it, and so on while the time
   lasts. No other choice of events gets further from that start. This query has a row for each chain that starts before
   `end`, with `entrant`, the start's `session` and `started_us`, `steps_reached`, `seconds_2` and so on.
   The events are sorted once, latest first. Each then takes over the times of the steps after it from those that have
   streamed past, beginning with the last step. #}
{% macro funnel_chains(funnel, conditions, matches, session, end=none) -%}
    {%- set tie_break = 'session_rank' if session == 'session_id' else 'session' -%}
    {%- set last, never = funnel.steps | length, 2 ** 62 -%}
    with from_step_{{ last + 1 }} as (
        select *, entrant is distinct from lag(entrant) over () as is_latest
        from (
            select * from ({{ matches }})
            order by entrant desc, {{ 'at_us desc, position desc, ' ~ tie_break ~ ' desc' if funnel.per == 'person' else 'position desc' }}
        )
    )
    {%- for step in range(last, 1, -1) %}
    {%- set overlap = funnel_steps_overlap(conditions[step - 2], conditions[step - 1]) %},

    with_step_{{ step }} as (
        select
            *
            {%- for later in range(step, last + 1) %},
            last_value(
                case when is_step_{{ step }} then {{ 'at_us' if later == step else 'at_' ~ later ~ '_by_' ~ (step + 1) }}
                when is_latest then {{ never }} end ignore nulls
            ) over (rows unbounded preceding) as next_{{ later }}
            {%- endfor %}
        from from_step_{{ step + 1 }}
    ),

    from_step_{{ step }} as (
        select
            entrant, session, at_us, is_latest
            {%- for earlier in range(1, step) %}, is_step_{{ earlier }}{% endfor %}
            {%- for later in range(step, last + 1) %},
            {#- An event that matches two steps in a row does not follow itself. #}
            {{ 'if(is_latest, ' ~ never ~ ', lag(next_' ~ later ~ ') over ())' if overlap else 'next_' ~ later }} as at_{{ later }}_by_{{ step }}
            {%- endfor %}
        from with_step_{{ step }}
    )
    {%- endfor %}

    select
        entrant,
        session,
        at_us as started_us,
        1 {%- for step in range(2, last + 1) %} + (at_{{ step }}_by_2 - at_us <= {{ funnel.within_seconds * 1000000 }})::integer
        {%- endfor %} as steps_reached
        {%- for step in range(2, last + 1) %},
        if(steps_reached >= {{ step }}, (at_{{ step }}_by_2 - {{ 'at_us' if step == 2 else 'at_' ~ (step - 1) ~ '_by_2' }}) / 1e6, null)
            as seconds_{{ step }}
        {%- endfor %}
    from from_step_2
    where is_step_1 {{- ' and at_us < epoch_us(' ~ local_midnight("date '" ~ end ~ "'") ~ ')' if end }}
{%- endmacro %}


{# The best of the chains that share their `keys`: the one that gets furthest, and of those the earliest.
   Such chains must come one after another, latest first. `run` is a number that rises with each new key, if there is one. #}
{% macro funnel_best(chains, keys, run=none) -%}
    with opening as (
        select
            *,
            {% for key in keys %}{{ key }} is distinct from lag({{ key }}) over (){{ ' or ' if not loop.last }}{% endfor %} as opens
        from ({{ chains }})
    ),

    numbered as (
        select *, {{ run or 'count(if(opens, true, null)) over (rows unbounded preceding)' }} as run from opening
    ),

    {#- Any chain of a later run scores more than all before it. #}
    best_so_far as (
        select *, run * 64 + steps_reached as score from numbered
        qualify score = max(score) over (rows unbounded preceding)
    )

    select * exclude (opens, run, score) from best_so_far
    qualify run is distinct from lead(run) over ()
{%- endmacro %}


{% macro funnel_seconds_columns(funnel) %}
    {%- set columns = [] -%}
    {%- for step in range(2, funnel.steps | length + 1) -%}
        {%- do columns.append('seconds_' ~ step) -%}
    {%- endfor -%}
    {{ return(columns) }}
{% endmacro %}
