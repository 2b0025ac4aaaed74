-- The job of traffic.sql, done faster. Variable: files (matching one file).
-- Text is swapped for small integers, rows are sorted once, and every window is a streaming one (`over ()`), which
-- DuckDB runs in a table's stored order without sorting again.
-- Shortcuts that Footfall may not take: visitors are told apart by a hash, and a hash of event_id breaks ties.
create temp table subjects as
select (row_number() over ())::int as subject_key, *
from (
    select distinct if(type = 'page_view', 'page', type) as dimension, if(type = 'page_view', page, name) as subject
    from read_parquet(getvariable('files'))
);

set preserve_insertion_order = true;

create temp table sorted as
select
    hash(visitor_id) as visitor_key, epoch_us(occurred_at) as at_us, hash(event_id) as event_key,
    file_row_number::int as row_key, subject_key, type = 'page_view' as is_view, type = 'goal' as is_goal,
    engagement_value, monetary_value
from read_parquet(getvariable('files'), file_row_number = true)
inner join subjects
    on if(type = 'page_view', 'page', type) = dimension and if(type = 'page_view', page, name) = subject
order by visitor_key, at_us, event_key;

create temp table steps as
with gaps as (
    select *, coalesce(visitor_key <> lag(visitor_key) over () or at_us - lag(at_us) over () > 1800000000, true) as opens
    from sorted
    qualify event_key is distinct from lag(event_key) over ()
)

select
    * exclude (visitor_key, event_key),
    (sum(opens::int) over running)::int as session_key,
    (sum(is_view::int) over running)::int as view_number
from gaps
window running as (rows unbounded preceding);

create temp table openings as
select * from (
    select
        session_key,
        [subject_key, lead(subject_key, 1) over (), lead(subject_key, 2) over (), lead(subject_key, 3) over (),
            lead(subject_key, 4) over ()] as pages,
        session_key is distinct from lag(session_key) over () as is_first
    from steps
    where is_view
)
where is_first;

set preserve_insertion_order = false;

create temp table totals as
select
    session_key, min(at_us) as started_us, max(at_us) as ended_us, count(*)::int as events,
    count_if(is_view)::int as page_views, count_if(is_goal)::int as conversions,
    sum(engagement_value)::bigint as engagement_value, coalesce(sum(monetary_value), 0)::decimal(18, 4) as monetary_value,
    arg_min(subject_key, if(is_view, view_number, null)) as entry_key,
    arg_max(subject_key, if(is_view, view_number, null)) as exit_key,
    max(if(opens, row_key, null)) as row_key
from steps
group by session_key;

create table fct_sessions as
select
    totals.*, make_date((started_us // 86400000000)::int) as session_date, page_views = 1 as is_bounce,
    ((ended_us - started_us) // 1000000)::int as time_on_site_seconds,
    entries.subject as entry_page, exits.subject as exit_page,
    visitor_id, contact_id, site, channel, country, device, browser, language, campaign, referring_site
from read_parquet(getvariable('files'), file_row_number = true) as events
inner join totals on events.file_row_number = totals.row_key
left join subjects as entries on entry_key = entries.subject_key
left join subjects as exits on exit_key = exits.subject_key;

create table traffic_daily as
with by_session as (
    select
        session_date, site, dimension, dimension_key, count(*) as visits, sum(page_views)::bigint as page_views,
        count_if(is_bounce) as bounces, sum(conversions)::bigint as conversions,
        sum(engagement_value)::bigint as engagement_value, sum(monetary_value) as monetary_value,
        sum(time_on_site_seconds)::bigint as time_on_site_seconds, count(*) as occurrences
    from (
        unpivot (
            select
                * replace (coalesce(campaign, '(none)') as campaign, coalesce(referring_site, '(none)') as referring_site),
                'all' as total
            from fct_sessions
        )
        on total, channel, campaign, referring_site, country, device, browser, language, entry_page, exit_page
        into name dimension value dimension_key
    )
    group by all
),

by_event as (
    select
        session_date, site, subject_key, count(*) as visits, sum(page_views)::bigint as page_views,
        count_if(is_bounce) as bounces, sum(conversions)::bigint as conversions,
        sum(engagement_value)::bigint as engagement_value, sum(monetary_value) as monetary_value,
        sum(time_on_site_seconds)::bigint as time_on_site_seconds, sum(occurrences)::bigint as occurrences
    from (select session_key, subject_key, count(*)::int as occurrences from steps group by all)
    inner join fct_sessions using (session_key)
    group by all
)

from by_session
union all by name
select by_event.* exclude (subject_key), dimension, subject as dimension_key
from by_event inner join subjects using (subject_key);

create table paths_daily as
with prefixes as (
    select
        session_date, site, depth, pages[1] as p1, if(depth > 1, pages[2], null) as p2, if(depth > 2, pages[3], null) as p3,
        if(depth > 3, pages[4], null) as p4, if(depth > 4, pages[5], null) as p5,
        count(*) as visits, count_if(page_views = depth) as exits, sum(engagement_value)::bigint as engagement_value
    from (
        select *, unnest(range(1, least(page_views, 5) + 1)) as depth
        from openings inner join fct_sessions using (session_key)
    )
    group by all
)

select
    session_date, site, depth, [s1.subject, s2.subject, s3.subject, s4.subject, s5.subject][:depth] as path,
    visits, exits, engagement_value
from prefixes
left join subjects as s1 on p1 = s1.subject_key
left join subjects as s2 on p2 = s2.subject_key
left join subjects as s3 on p3 = s3.subject_key
left join subjects as s4 on p4 = s4.subject_key
left join subjects as s5 on p5 = s5.subject_key;
