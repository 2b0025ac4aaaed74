-- A session goes with its last event. One that keeps some loses what the others gave it.
create temp macro summed(events) as table
select
    _export,
    meta_session_ref as meta_ref,
    count(*) as events,
    count_if(type = 'VIEW') as page_views,
    count_if(type = 'GOAL') as conversions,
    count_if(type = 'SEARCH') as searches,
    coalesce(sum(engagement_value), 0) as engagement_value,
    coalesce(sum(monetary_value), 0) as core_value,
    min(meta_created_at) as started_at,
    min(meta_created_at) filter (type = 'VIEW') as entered_at,
    max(meta_created_at) filter (type = 'VIEW') as left_at,
    arg_min(core_page, place) filter (type = 'VIEW') as entry_page,
    arg_max(core_page, place) filter (type = 'VIEW') as exit_page,
    arg_min(contact_id, place) as contact_id,
    {firsts},
    list_distinct(flatten(list([{inherited}] || map_values(ext)))) as texts
from (select *, core_language as language, (meta_created_at, sequence, meta_ref) as place from query_table(events))
group by all;

create temp table losses as
select
    _export,
    meta_ref,
    lost,
    kept,
    [text for text in lost.texts if text not in kept.texts] as only_theirs,
    lost.started_at <= coalesce(kept.entered_at, 'infinity') as has_lost_arrival
from summed(erased_events) as lost
left join summed(new_events) as kept using (_export, meta_ref);

delete from new_sessions where (_export, meta_ref) in (select _export, meta_ref from losses where kept.events is null);

update new_sessions as sessions
set
    events = sessions.events - lost.events,
    page_views = sessions.page_views - lost.page_views,
    is_bounce = sessions.page_views - lost.page_views = 1,
    conversions = sessions.conversions - lost.conversions,
    engagement_value = sessions.engagement_value - lost.engagement_value,
    core_value = sessions.core_value - lost.core_value,
    entry_page = if(lost.entered_at <= coalesce(kept.entered_at, 'infinity'), kept.entry_page, sessions.entry_page),
    exit_page = if(lost.left_at >= coalesce(kept.left_at, '-infinity'), kept.exit_page, sessions.exit_page),
    contact_id = kept.contact_id,
    meta_guest_ref = coalesce(kept.contact_id, 'visitor-' || sessions.visitor_id),
    {without_theirs},
    traffic_source = if(has_lost_arrival, null, sessions.traffic_source),
    traffic_medium = if(has_lost_arrival, null, sessions.traffic_medium),
    campaign_group = if(has_lost_arrival or sessions.campaign in only_theirs, null, sessions.campaign_group),
    ext = map_from_entries([entry for entry in map_entries(sessions.ext) if entry.value not in only_theirs])
from losses
where sessions._export = losses._export and sessions.meta_ref = losses.meta_ref;

update new_sessions as sessions
set
    core_channel = if(lower(device) in ('mobile', 'tablet'), 'MOBILE_WEB', 'WEB'),
    bxt = map_concat(bxt, map(['cartType', 'numSearches', 'language'], [
        case
            when lost.events = lost.page_views then bxt['cartType']
            when sessions.events = sessions.page_views or bxt['cartType'] = 'BROWSED' then 'BROWSED'
        end,
        (bxt['numSearches']::bigint - lost.searches)::varchar,
        language
    ]))
from losses
where sessions._export = losses._export and sessions.meta_ref = losses.meta_ref;

update new_events as events
set meta_guest_ref = sessions.meta_guest_ref, core_channel = sessions.core_channel
from new_sessions as sessions
semi join losses using (_export, meta_ref)
where events._export = sessions._export and events.meta_session_ref = sessions.meta_ref;
