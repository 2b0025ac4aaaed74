{%- set events, sessions, people = ref('fct_events'), ref('fct_sessions'), ref('session_people') %}
{%- set funnels = setting('funnels', {}) %}
{%- set parameters = url_parameters() %}
{%- set key = funnel_session_key(events, people) if funnels else none %}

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
    {%- set conditions = funnel_conditions(funnel, parameters) %}
    {%- set matches = funnel_matches(funnel, conditions, events, sessions, people, key, [('true', key, ['true'])]) %}
    {%- set chains = funnel_chains(funnel, conditions, matches, key) %}
    {%- set dated = 'select *, ' ~ local_date('make_timestamptz(started_us)') ~ ' as entry_date from (' ~ chains ~ ')' %}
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
    from ({{ funnel_best(dated, ['entrant', 'entry_date']) }}) as best
    inner join {{ people }} as people on best.session = {{ key }}
{%- endfor %}
