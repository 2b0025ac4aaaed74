{# A query that gives each `origin`, a referrer or a source, its host and its channel: `none` if it never refers. #}
{% macro origins_of(origins) -%}
    with hosts as (
        select origin, {{ host_of('origin') }} as host from ({{ origins }})
    ),

    candidates as (
        select host, unnest(patterns) as pattern, generate_subscripts(patterns, 1) as rank
        from (select host, {{ origin_patterns('host') }} as patterns from hosts group by host)
    ),

    listed as (
        select host, arg_min(channel, rank) as channel
        from candidates
        inner join ({{ channels_in(ref('origins'), "regexp_replace(lower(trim(origin)), '^(.*//)?(www\\.)?|/$', '', 'g')") }})
            using (pattern)
        group by host
    )

    select
        origin,
        host,
        if(host is null or {{ is_own_host('host') }}, 'none', coalesce(channel, 'referral')) as channel
    from hosts
    left join listed using (host)
    where origin is not null
{%- endmacro %}


{# A query that gives each `medium` its channel: `other` if the seed does not have it. #}
{% macro mediums_of(mediums) -%}
    select
        medium,
        coalesce(arg_max(channel, (not contains(pattern, '*'), channel = 'paid', length(pattern), pattern)), 'other')
            as channel
    from ({{ mediums }})
    left join ({{ channels_in(ref('mediums'), plain_medium('medium')) }}) on {{ plain_medium('medium') }} glob pattern
    where medium is not null
    group by medium
{%- endmacro %}


{# The rows of the seed `origins` that could apply to a host or a source, from the most specific to the least. #}
{% macro origin_patterns(host) -%}
    {%- set ending = '\\.(com|((com?|org|net|ne|or)\\.)?[a-z]{2})$' -%}
    {%- call(labels) with_value('labels', "string_split(" ~ host ~ ", '.')") -%}
        [{{ host }}, if(len({{ labels }}) > 2, {{ labels }}[1] || '.', null), if(len({{ labels }}) = 1, {{ host }} || '.*', null)]
        || flatten([
            [
                if(_domain = {{ host }}, null, '*.' || _domain),
                _domain,
                if(_domain = {{ host }}, null, '*.' || regexp_replace(_domain, '{{ ending }}', '.*')),
                regexp_replace(_domain, '{{ ending }}', '.*')
            ]
            for _domain in [array_to_string({{ labels }}[_first:], '.') for _first in range(greatest(1, len({{ labels }}) - 8), len({{ labels }}))]
        ])
    {%- endcall -%}
{%- endmacro %}


{# A seed of keys and their channels. Of two rows with one key the lower wins, so a user can append to the file. #}
{% macro channels_in(seed, key) -%}
    select
        {{ key }} as pattern,
        arg_max(trim(channel), line) as channel
    from (select *, row_number() over () as line from {{ seed }})
    where pattern is not null and channel is not null
    group by pattern
{%- endmacro %}


{% macro plain_medium(medium) -%}
    translate(lower(trim({{ medium }})), '- ', '__')
{%- endmacro %}


{# An aggregate: the first value among a session's events that meet a condition. #}
{% macro first_where(value, condition) -%}
    arg_min(if({{ condition }}, {{ value }}, null), position)
{%- endmacro %}


{% macro matches_channel_rule(session, rule) -%}
    ({{ rule }}.source is null or lower({{ rule }}.source) = {{ session }}.traffic_source)
    and ({{ rule }}.medium is null or lower({{ rule }}.medium) = {{ session }}.traffic_medium)
    and (
        {{ rule }}.referring_site is null
        or {{ is_host_or_below('lower(' ~ session ~ '.referring_site)', host_of(rule ~ '.referring_site')) }}
    )
{%- endmacro %}
