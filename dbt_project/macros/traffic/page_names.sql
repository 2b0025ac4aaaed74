{# A query of these rows and `_page_name`: the one name of the page in `url`, however it was spelled. Naming it again
   changes nothing, so an export can be read back. `parameters` are the rows of `url_parameters()`.
   Each step is a select of its own, since within a list comprehension DuckDB compiles a pattern again and again. #}
{% macro with_page_name(rows, url, parameters) -%}
    {%- set bare_host = 'www\\.[a-z0-9.:-]+(?:[/?#]|$)|(?:[a-z0-9-]+\\.)+[a-z]{2,}(?::\\d+)?/' -%}
    with flagged as (
        {#- Most URLs lose at most `www.` and a last slash, and are null in the other steps. #}
        select
            *,
            if(regexp_full_match({{ url }}, '(?:https://[a-z0-9.-]*[a-z0-9])?(?:/|(?:/[^/?#@%; ]+)+/?)'), null, {{ url }}) as _url
        from {{ rows }}
    ),

    started as (
        select *, rtrim(regexp_extract(_url, '(?i)^(?:(?:https?:)?//[^/?#]+|{{ bare_host }})'), '/?#') as _start from flagged
    ),

    with_host as (select *, {{ with_plain_host('_url', '_start') }} as _hosted from started),

    decoded as (select *, {{ percent_decoded('_hosted') }} as _decoded from with_host),

    with_fragment as (
        select
            *,
            case when _decoded is not null then split_part(_decoded, '#', 1) end as _page,
            {#- A sign-in's `#/access_token=...` is no route. #}
            case when contains(_decoded, '#')
                then regexp_extract(split_part(_decoded, '#', 2), '^(?:!/?|/)(?:[^/?=]+(?:[/?]|$)|\?).*')
            end as _route
        from decoded
    ),

    joined as (
        select
            *,
            case when _page is not null then {{ path_and_query('_page', parameters) }} || case
                when _route <> '' then regexp_replace('#' || {{ path_and_query('_route', parameters) }}, '^#[!/]*$', '')
                else ''
            end end as _joined
        from with_fragment
    )

    select
        * exclude (_url, _start, _hosted, _decoded, _page, _route, _joined),
        case
            when _url is not null then nullif({{ without_addresses('_joined') }}, '')
            when not starts_with({{ url }}, 'https://www.') and not ends_with({{ url }}, '/') then {{ url }}
            when regexp_full_match({{ url }}, '(?:https://[^/]*)?/')
                then replace({{ url }}, 'https://www.', 'https://')
            else replace(rtrim({{ url }}, '/'), 'https://www.', 'https://')
        end as _page_name
    from joined
{%- endmacro %}


{# A web address with `https://`, its host in lower case, and no credentials, `www.` or default port. #}
{% macro with_plain_host(url, start) -%}
    case
        when {{ url }} is null then null
        when {{ start }} = '' or regexp_full_match({{ start }}, '(?i)[^/]*\.(?:php|html?|aspx?|jsp|cgi)')
            then regexp_replace({{ url }}, '^([\w+.-]+://)[^/?#]*@', '\1')
        else 'https://'
            || regexp_replace(lower({{ start }}), '^(?:.*//)?(?:.*@)?(?:www\.)?|\.*(?::(?:80|443)?)?$', '', 'g')
            || if(starts_with({{ url }}, {{ start }} || '/'), '', '/')
            || substr({{ url }}, length({{ start }}) + 1)
    end
{%- endmacro %}


{# Decodes all but control characters, invalid UTF-8 and the characters that give a URL its structure.
   A percent sign keeps its code only where it could be taken for the start of another. #}
{% macro percent_decoded(url) -%}
    case when contains({{ url }}, '%') then regexp_replace(array_to_string([
        case
            when not starts_with(_piece, '%') then _piece
            when _piece = '%' then '%25'
            when _piece < '%20' or upper(_piece) in ('%23', '%25', '%26', '%2B', '%2F', '%3D', '%3F', '%7F') then upper(_piece)
            else coalesce(try(url_decode(_piece)), upper(_piece))
        end
        for _piece in regexp_extract_all({{ url }}, '(?i)(?:%[89a-f][0-9a-f])+|%[0-7][0-9a-f]|%|[^%]+')
    ], ''), '%25([0-9A-Fa-f]?(?:[^0-9A-Fa-f]|$))', '%\1', 'g') else {{ url }} end
{%- endmacro %}


{# A page or a route, without a Java session's id, a last slash or unwanted parameters. What gives only the query its
   structure is decoded in the path, and the other way round. #}
{% macro path_and_query(part, parameters) -%}
    {%- set names = unwanted_parameters(parameters) -%}
    {%- set path = "replace(replace(replace(split_part(" ~ part ~ ", '?', 1), '%26', '&'), '%3D', '='), '%2B', '+')" -%}
    {%- set query = "replace(replace(replace(substr(" ~ part ~ ", instr(" ~ part ~ ", '?') + 1), ' ', '+'), '%2F', '/'), '%3F', '?')" -%}
    (
        regexp_replace(regexp_replace({{ path }}, '(?i);jsessionid=[^/;]*', '', 'g'), '^((?:https://[^/]*)?/)[/ ]*$|[/ ]+$', '\1')
        {#- Each parameter gets an ampersand of its own at both ends, so that neighbours can both match. #}
        || if(contains({{ part }}, '?'), coalesce('?' || nullif(trim(regexp_replace(regexp_replace(
            '&' || replace({{ query }}, '&', '&&') || '&', {{ text('(?i)&(?:amp;)?(?:' ~ names | join('|') ~ ')(?:=[^&]*)?&') }}, '', 'g'
        ), '&&+', '&', 'g'), '&'), ''), ''), '')
    )
{%- endmacro %}


{# Patterns for the parameters that a page's name loses: those of the seed, and those of the settings. #}
{% macro unwanted_parameters(parameters) %}
    {%- set names = parameters | map(attribute='pattern') | list -%}
    {%- for name in setting('traffic.tracking_parameters', []) -%}
        {%- do names.append(modules.re.escape(name) | replace('\\*', '[^=&#]*')) -%}
    {%- endfor -%}
    {{ return(names) }}
{% endmacro %}
