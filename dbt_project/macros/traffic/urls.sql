{% macro host_of(url) -%}
    nullif(regexp_extract(lower({{ url }}), '^(?:(?:[a-z][a-z0-9+.-]*:)?//)?(?:[^/?#@]*@)?(?:www\.)?([^/?#:]*)', 1), '')
{%- endmacro %}


{% macro is_host_or_below(host, domain) -%}
    ({{ host }} = {{ domain }} or ends_with({{ host }}, '.' || {{ domain }}))
{%- endmacro %}


{% macro is_own_host(host) -%}
    (false {%- for own in setting('own_hosts', []) %} or {{ is_host_or_below(host, host_of(text(own))) }}{% endfor %})
{%- endmacro %}


{% macro url_parameter(url, name) -%}
    case when contains({{ url }}, '=') then nullif(
        [
            coalesce(try(url_decode(replace(encoded, '+', ' '))), encoded)
            for encoded in [regexp_extract({{ url }}, '(?i)[?&#]{{ name }}=([^&#]*)', 1)]
        ][1],
        ''
    ) end
{%- endmacro %}


{# A tag of an event: from a column of that name, from its page, or else the value that some click ids stand for. #}
{% macro utm_tag(tag, otherwise=none) -%}
    coalesce(
        {{ 'events.utm_' ~ tag ~ ',' if 'utm_' ~ tag in fact('sent_columns.events', []) }}
        {{ url_parameter('events.page', 'utm_' ~ tag) }}
        {%- if otherwise %},
        if({{ url_parameter('events.page', '(?:' ~ otherwise[0] ~ ')') }} is null, null, '{{ otherwise[1] }}')
        {%- endif %}
    )
{%- endmacro %}


{# Ad networks add these to paid clicks only. `fbclid` is not among them: Facebook adds it to every link. #}
{% macro paid_click_ids() -%}
    gclid|gbraid|wbraid|dclid|msclkid|ttclid|twclid|li_fat_id|yclid|rdt_cid|sccid
{%- endmacro %}


{# A URL without its fragment, its credentials, and its tracking, personal and secret parameters. #}
{% macro clean_url(url) -%}
    {%- set tracking = 'utm_.*|' ~ paid_click_ids()
        ~ '|fbclid|igshid|gclsrc|gad_source|gad_campaignid|srsltid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok|sc_camp' -%}
    {%- set private = '(.*[_.-])?(e[_-]?mail(_?address)?|password|passwd|secret|api[_-]?key|session_?id)|.*token'
        ~ '|mail|pwd|pass|auth|authorization|jwt|otp|signature|phone|jsessionid|phpsessid|useremail' -%}
    case
        when {{ url }} is null then null
        when not (contains({{ url }}, '?') or contains({{ url }}, '#') or contains({{ url }}, '@')) then {{ url }}
        else concat_ws(
            '?',
            regexp_replace(regexp_extract({{ url }}, '^[^?#]*'), '^(\w+://)[^/@]*@', '\1'),
            nullif(array_to_string([
                pair for pair in string_split(regexp_extract({{ url }}, '^[^?#]*\?([^#]*)', 1), '&')
                if pair <> ''
                and not regexp_full_match(lower(split_part(pair, '=', 1)), '{{ tracking }}|{{ private }}')
                and lower(split_part(pair, '=', 1)) not in {{ text_list(setting('traffic.tracking_parameters', []) | map('lower')) }}
                {#- An address is personal under any name. #}
                and not regexp_matches(pair, '[\w.+-](@|%40|%2540)[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}(%|$|[,+ ])')
            ], '&'), '')
        )
    end
{%- endmacro %}
