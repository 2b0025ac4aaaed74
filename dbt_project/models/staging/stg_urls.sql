{{ config(materialized='working_table') }}

{%- set parameters = url_parameters() %}
{%- set with_parameters = 'coalesce(split.ending, path)' %}

-- Click ids make many URLs unique, but a site has few paths, and few endings once the ids are gone.
-- So each path and each ending is read once, as a URL of its own. An ending is read as that of the home page.
with urls as (
    select distinct page as url
    from {{ source('collection', 'events') }}
    where {{ is_near_built_days() }} and {{ is_before_cutoff('occurred_at') }}
),

split as (
    select
        url,
        string_split(string_split(url, '?')[1], '#')[1] as _path,
        -- A tag may begin within such a path and end after it, so the URL stays whole.
        if(contains(_path, '&') or contains(_path, ';'), url, _path) as path,
        case when path <> url then substr(url, length(path) + 1) end as ending
    from urls
),

shortened as materialized (
    select
        url,
        path,
        '/' || coalesce({{ without_ids('ending', parameters) }}, '') as ending,
        coalesce(
            {%- for parameter in parameters if parameter.source %}
                if({{ has_parameter(with_parameters, [parameter]) }}, {{ text(parameter.source) }}, null),
            {%- endfor %}
            null::varchar
        ) as implied_source,
        {{ has_parameter(with_parameters, parameters | selectattr('kind', '==', 'paid_click') | list) }}
            as has_paid_click
    from split
),

parts as materialized (
    select
        part,
        _page_name as name,
        case when not starts_with(part, '/') or starts_with(part, '//') then {{ host_of('part') }} end as host,
        {{ tag_in('part', 'source') }} as source,
        {{ tag_in('part', 'medium') }} as medium,
        {{ tag_in('part', 'campaign') }} as campaign
    from ({{ with_page_name('(select distinct unnest([path, ending]) as part from shortened)', 'part', parameters) }})
)

select
    url,
    nullif(concat(paths.name, substr(endings.name, 2)), '') as page,
    if(contains(url, '//') or (not starts_with(url, '/') and contains(url, '.')), paths.host, null) as page_host,
    coalesce(paths.source, endings.source, implied_source) as tagged_source,
    coalesce(paths.medium, endings.medium) as tagged_medium,
    coalesce(paths.campaign, endings.campaign) as tagged_campaign,
    has_paid_click
from shortened
inner join parts as paths on shortened.path = paths.part
inner join parts as endings on shortened.ending = endings.part
