{{ config(materialized='ephemeral') }}

with entries as (
    select * from {{ ref('int_experiment_entries') }}
),

experiments as (
    select
        experience_id,
        count_if(variant is null)::bigint as people_left_out,
        min(entered_at) as first_entered_at,
        max(entered_at) as last_entered_at
    from entries
    group by experience_id
),

seen as (
    select
        experience_id,
        variant,
        count_if(is_member) as people
    from (
        select
            experience_id,
            unnest(variants) as variant,
            len(variants) = 1 as is_member
        from entries
    )
    group by all
),

planned as (
    select
        null::varchar as experience_id,
        null::varchar as variant,
        null::double as share
    where false
    {%- for experience_id, shares in setting('experiments.planned_shares', {}).items() %}
        {%- for variant, share in shares.items() %}
            union all
            select {{ text(experience_id) }}, {{ text(variant) }}, {{ share / shares.values() | sum }}::double
        {%- endfor %}
    {%- endfor %}
)

select
    experience_id,
    variant,
    row_number() over (experiment order by lower(variant) <> 'control', variant <> 'control', variant) = 1
        as is_baseline,
    coalesce(seen.people, 0)::bigint as people,
    -- A variant that a plan leaves out was meant to have nobody.
    if(count(planned.share) over experiment = 0, 1 / count(*) over experiment, coalesce(planned.share, 0))
        as planned_share,
    experiments.people_left_out,
    experiments.first_entered_at,
    experiments.last_entered_at
from seen
full join planned using (experience_id, variant)
inner join experiments using (experience_id)
window experiment as (partition by experience_id)
