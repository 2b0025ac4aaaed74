{{ config(sql_header=funnel_sql_header()) }}

{%- set events, people = ref('fct_events'), ref('session_people') %}
{%- set funnels = setting('funnels', {}) %}
{%- set parameters = url_parameters() %}

-- With no saved funnel, the table still has its columns.
select
    null::varchar as funnel,
    null::date as entry_date,
    null::varchar as person_id,
    null::varchar as session_id,
    null::timestamptz as started_at,
    null::integer as steps_reached,
    null::varchar as last_step,
    null::double[] as step_seconds,
    null::boolean as is_best,
    null::varchar as definition
where false
{%- for name, funnel in funnels.items() %}
    {%- set chains = funnel_chains(funnel, funnel_conditions(funnel, parameters), events, people) %}
    {%- set days = 'entrant, ' ~ local_date('make_timestamptz(started_us)') ~ ' as entry_date' %}
    union all
    select
        {{ text(name) }} as funnel,
        best.entry_date,
        people.person_id,
        people.session_id,
        make_timestamptz(best.started_us) as started_at,
        best.steps_reached,
        {{ text_list(funnel.steps) }}[best.steps_reached] as last_step,
        [{{ (['null::double'] + funnel_seconds_columns(funnel)) | join(', ') }}][1:best.steps_reached] as step_seconds,
        row_number() over (partition by best.entrant order by best.steps_reached desc, best.entry_date) = 1 as is_best,
        {{ funnel_definition(funnel) }} as definition
    -- The best of each day is enough to find the best of any range of days.
    from ({{ funnel_best(funnel, chains, days, ['session_uuid', 'started_us']) }}) as best
    inner join {{ people }} as people on best.session_uuid = people.session_uuid
{%- endfor %}
