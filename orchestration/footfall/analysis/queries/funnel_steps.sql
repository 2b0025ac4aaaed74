-- Each step that would match an event. A page's `value` is without its host.
with counted as (
    select type, if(type = 'page_view', page, name) as subject, count(*) as events from fct_events group by all
)

select 'type' as kind, type as value, type as full_value, sum(events) as events from counted group by type
union all
select 'page', regexp_replace(subject, {host}, ''), subject, events from counted
where type = 'page_view' and subject is not null
union all
select type, subject, subject, events from counted
-- Written as a step, these types would mean something else.
where type not in ('page_view', 'page', 'type') and not contains(type, ':') and subject is not null
