{# The one name of a page, however its URL was spelled. Naming it again changes nothing, so an export can be read back.
   `parameters` are the rows of `url_parameters()`. #}
{% macro page_name(url, parameters) -%}
    {%- set host = '[a-z0-9.-]*[a-z0-9]' -%}
    {%- set path = '(?:/[^/?#@%; ]+)+' -%}
    case
        when {{ url }} is null then null
        {#- Most URLs need nothing, or only lose `www.` or a last slash. #}
        when not starts_with({{ url }}, 'https://www.')
            and regexp_full_match({{ url }}, '(?:https://{{ host }})?(?:/|{{ path }})') then {{ url }}
        when regexp_full_match({{ url }}, '(?:https://{{ host }})?{{ path }}/?') and not contains({{ url }}, 'www.www.')
            then replace(rtrim({{ url }}, '/'), 'https://www.', 'https://')
        else {% call(decoded) with_value('decoded', percent_decoded(with_plain_host(url))) -%}
            {%- call(name) with_value('name', page_and_route(decoded, parameters)) -%}
                {{ without_addresses(name) }}
            {%- endcall -%}
        {%- endcall %}
    end
{%- endmacro %}


{# A web address with `https://`, its host in lower case, and no credentials, `www.` or default port. #}
{% macro with_plain_host(url) -%}
    {%- set bare_host = 'www\\.[a-z0-9.:-]+(?:[/?#]|$)|(?:[a-z0-9-]+\\.)+[a-z]{2,}(?::\\d+)?/' -%}
    {%- call(start) with_value('start', "rtrim(regexp_extract(" ~ url ~ ", '(?i)^(?:(?:https?:)?//[^/?#]+|" ~ bare_host ~ ")'), '/?#')") -%}
        case
            when {{ start }} = '' or regexp_full_match({{ start }}, '(?i)[^/]*\.(?:php|html?|aspx?|jsp|cgi)')
                then regexp_replace({{ url }}, '^([\w+.-]+://)[^/?#]*@', '\1')
            else 'https://'
                || regexp_replace(lower({{ start }}), '^(?:.*//)?(?:.*@)?(?:www\.)*|\.*(?::(?:80|443)?)?$', '', 'g')
                || if(substr({{ url }}, length({{ start }}) + 1, 1) = '/', '', '/')
                || substr({{ url }}, length({{ start }}) + 1)
        end
    {%- endcall -%}
{%- endmacro %}


{# Decodes all but control characters, invalid UTF-8 and the characters that give a URL its structure. #}
{% macro percent_decoded(value) -%}
    {%- call(url) with_value('encoded', value) -%}
        case when not contains({{ url }}, '%') then {{ url }} else regexp_replace(array_to_string([
            case
                when not starts_with(_piece, '%') then _piece
                when _piece = '%' then '%25'
                when regexp_full_match(_piece, '(?i)%(?:[01].|2[356bf]|3[df]|7f)') then upper(_piece)
                else coalesce(try(url_decode(_piece)), upper(_piece))
            end
            for _piece in regexp_extract_all({{ url }}, '(?i)(?:%[89a-f][0-9a-f])+|%[0-7][0-9a-f]|%|[^%]+')
        {#- A percent sign needs its code only where it could be taken for the start of another. #}
        ], ''), '%25([0-9A-Fa-f]?(?:[^0-9A-Fa-f]|$))', '%\1', 'g') end
    {%- endcall -%}
{%- endmacro %}


{# The part before the fragment, and the fragment if it is a route. A sign-in's `#/access_token=...` is none. #}
{% macro page_and_route(url, parameters) -%}
    {%- set names = parameters | map(attribute='pattern') | list -%}
    {%- for name in setting('traffic.tracking_parameters', []) -%}
        {%- do names.append(modules.re.escape(name) | replace('\\*', '.*')) -%}
    {%- endfor -%}
    {%- set unwanted = text('(?i)(?:amp;)?(?:' ~ names | join('|') ~ ')') -%}
    {%- set route = "regexp_extract(split_part(" ~ url ~ ", '#', 2), '^(?:!/?|/)(?:[^/?=]+(?:[/?]|$)|\\?).*')" -%}
    nullif(regexp_replace(array_to_string([
        concat_ws('?', {{ plain_path("split_part(_part, '?', 1)") }}, nullif(array_to_string([
            replace(replace(replace(_pair, ' ', '+'), '%2F', '/'), '%3F', '?')
            for _pair in string_split(if(contains(_part, '?'), substr(_part, instr(_part, '?') + 1), ''), '&')
            if _pair <> '' and not regexp_full_match(split_part(_pair, '=', 1), {{ unwanted }})
        ], '&'), ''))
        for _part in if(contains({{ url }}, '#'), [split_part({{ url }}, '#', 1), {{ route }}], [{{ url }}])
    ], '#'), '#[!/]*$', ''), '')
{%- endmacro %}


{# A path without a Java session's id or a last slash, unless that slash is all there is. #}
{% macro plain_path(value) -%}
    {%- call(path) with_value('path', 'rtrim(' ~ value ~ ", ' ')") -%}
        case
            when not ends_with({{ path }}, '/') and not contains({{ path }}, '%') and not contains({{ path }}, ';') then {{ path }}
            else regexp_replace(regexp_replace(
                replace(replace(replace({{ path }}, '%26', '&'), '%3D', '='), '%2B', '+'), '(?i);jsessionid=[^/;]*', '', 'g'
            ), '^((?:https://[^/]*)?/)[/ ]*$|[/ ]+$', '\1')
        end
    {%- endcall -%}
{%- endmacro %}


{# Puts `(email)` for each address, any character of which may be percent-encoded, once or several times.
   The `@` of a file such as `logo@2x.png` is hidden meanwhile, since RE2 cannot look ahead. #}
{% macro without_addresses(name) -%}
    {%- set code = '%(?:25)*' -%}
    {%- set letter = '(?:[\\pL\\pM\\pN]|' ~ code ~ '(?i:3\\d|[46][1-9a-f]|[57][\\da]|[89a-f][\\da-f]))' -%}
    {%- set dot = '(?:\\.|' ~ code ~ '2[eE])' -%}
    {%- set mailbox = '(?:' ~ letter ~ "|[_.+''-]|" ~ code ~ '(?i:2[7bde]|5f))+' -%}
    {%- set domain = '(?:(?:' ~ letter ~ '|-|' ~ code ~ '2[dD])+' ~ dot ~ ')+(?:\\pL|' ~ code ~ '(?i:[46][1-9a-f]|[57][\\da])){2,}' -%}
    {%- set separator = '(' ~ code ~ '(?i:2[0236cf]|3[a-f]))?' -%}
    {%- set file = '(?:\\d+(?:x|(?:\\.\\d+)+)[\\w.-]*|[\\w-]+)\\.(?i:png|jpe?g|gif|webp|avif|svg|ico|css|m?js|json|pdf|mp4)' -%}
    case when not (contains({{ name }}, '@') or contains({{ name }}, '%')) or {{ name }} is null then {{ name }} else replace(regexp_replace(
        regexp_replace({{ name }}, '@({{ file }}(?:$|[^\w.-]))', chr(1) || '\1', 'g'),
        '{{ separator }}{{ mailbox }}(?:@|{{ code }}40){{ domain }}', '\1(email)', 'g'
    ), chr(1), '@') end
{%- endmacro %}
