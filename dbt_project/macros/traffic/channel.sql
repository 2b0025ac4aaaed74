{# The channel of a session that was sent none and matches no rule. All three arguments are lower case. #}
{% macro default_channel(source, medium, referring_site) -%}
    {%- set search = 'google|bing|yahoo|duckduckgo|baidu|yandex|ecosia|qwant|naver|seznam|startpage|brave|ask' -%}
    {%- set social = 'facebook|instagram|linkedin|twitter|pinterest|reddit|tiktok|youtube|snapchat|threads|bsky|xing|vk' -%}
    {%- set origin = 'coalesce(' ~ source ~ ', ' ~ referring_site ~ ')' -%}
    case
        when {{ origin }} is null and {{ medium }} is null then 'direct'
        when regexp_full_match({{ medium }}, 'cp[acvm]|ppc|paid.*|display|banner|retargeting|sea|sem') then 'paid'
        when regexp_full_match({{ medium }}, 'e[-_ ]?mail|newsletter') then 'email'
        when regexp_full_match({{ medium }}, '(organic[-_ ])?social.*|sm') then 'social'
        when {{ medium }} in ('organic', 'affiliate', 'referral') then {{ medium }}
        when {{ origin }} in ('(direct)', 'direct') then 'direct'
        when regexp_full_match({{ origin }}, 'e-?mail|newsletter|(web)?mail\..*|outlook\..*|com\.google\.android\.gm') then 'email'
        when regexp_full_match({{ origin }}, '((\w+\.)?search\.|\w\w?\.)?({{ search }})(\.com?)?(\.[a-z]{2,3})?|com\.google\.android\.googlequicksearchbox') then 'organic'
        when regexp_full_match({{ origin }}, '(\w+\.)?({{ social }})(\.com?)?(\.[a-z]{2,3})?|t\.co|x\.com|lnkd\.in|youtu\.be|fb|ig') then 'social'
        when {{ origin }} is not null then 'referral'
        else 'other'
    end
{%- endmacro %}
