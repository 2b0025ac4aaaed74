{{ config(meta={'dagster': {'ref': {'name': 'visitor_retention'}}}) }}

select
    coalesce(sum(active), 0) as in_cohorts,
    (select count(distinct person_number) from {{ ref('session_people') }}) as people
from {{ ref('visitor_retention') }}
where weeks_since = 0
having {{ is_up_to_date(ref('visitor_retention')) }} and in_cohorts <> people
