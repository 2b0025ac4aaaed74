create macro guid(cell) as lower(trim(given(cell), '{{}}'));

create macro linked_id(link) as guid(coalesce(link."Id", regexp_extract(link."@odata.id", '\(([^)]*)\)$', 1)));

-- PT1M24.326S. Anything else goes on as it is, to be rejected.
create macro seconds_of(duration) as [
    if(
        regexp_full_match(duration, 'P(\d+D)?(T(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?'),
        (
            coalesce(amount(part.days), 0) * 86400 + coalesce(amount(part.hours), 0) * 3600
            + coalesce(amount(part.minutes), 0) * 60 + coalesce(amount(part.seconds), 0)
        )::varchar,
        duration
    )
    for part in [regexp_extract(
        duration, 'P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?', ['days', 'hours', 'minutes', 'seconds']
    )]
][1];

-- A byte for each tested component, written as Sitecore does elsewhere: 0-1-0.
create macro combination_of(bytes) as array_to_string([
    ('0x' || pair)::integer
    for pair in regexp_extract_all(hex(try(from_base64(translate(bytes, '-_', '+/')))), '..')
], '-');

create table mapped.records as
select * replace (coalesce(_fault, if(len(Events) > 0, null, 'has no events')) as _fault) from records;

create view mapped.events as
with events as (
    select * exclude (Events), unnest(Events) as event, generate_subscripts(Events, 1) as _position from mapped.records
)

select
    _row_id,
    _position,
    guid(event.DefinitionId) as _event,
    case
        when _event = '9326cb1e-cec8-48f2-9a3e-91c7dbb2166c' or event."@odata.type" like '%PageViewEvent' then 'page_view'
        when event."@odata.type" like '%Goal' then 'goal'
        when event."@odata.type" like '%Outcome' then 'outcome'
        when event."@odata.type" like '%DownloadEvent' then 'download'
        when event."@odata.type" like '%SearchEvent' then 'search'
        when event."@odata.type" like '%CampaignEvent' then 'campaign'
        else 'event'
    end as type,
    case type
        when 'page_view' then null
        when 'download' then coalesce(guid(event.ItemId), event.Data)
        when 'search' then coalesce(event.Keywords, event.Data)
        when 'campaign' then coalesce(guid(event.CampaignDefinitionId), guid(CampaignId))
        else _event
    end as name,
    coalesce(guid(event.Id), guid(Id) || '-' || _position) as event_id,
    coalesce(event.Timestamp, StartDateTime) as occurred_at,
    _position as sequence,
    coalesce(linked_id(DeviceProfile), linked_id(Contact)) as visitor_id,
    linked_id(Contact) as contact_id,
    guid(Id) as session_id,
    WebVisit.SiteName as site,
    if(type = 'page_view', coalesce(event.Url, guid(event.ItemId)), event.Url) as page,
    event.EngagementValue as engagement_value,
    event.MonetaryValue as monetary_value,
    event.CurrencyCode as currency,
    seconds_of(event.Duration) as duration_seconds,
    WebVisit.Referrer as referrer,
    guid(ChannelId) as channel,
    guid(CampaignId) as campaign,
    IpInfo.Country as country,
    IpInfo.Region as region,
    IpInfo.City as city,
    WebVisit.Browser.BrowserMajorName as browser,
    WebVisit.OperatingSystem.Name as os,
    coalesce(event.ItemLanguage, WebVisit.Language) as language,
    UserAgent as user_agent,
    case when event."@odata.type" like '%MVTestTriggered' and lower(event.IsSuspended) is distinct from 'true'
        then guid(event.ItemId)
    end as experience_id,
    case when experience_id is not null then combination_of(event.Combination) end as variant,
    ('{{' || array_to_string([to_json(one.Key) || ':' || to_json(one.Value) for one in event.CustomValues], ',') || '}}')::json
        as _extra
from events;
