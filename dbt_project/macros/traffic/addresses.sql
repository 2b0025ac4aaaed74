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
