{# Puts `(email)` for each address, any character of which may be percent-encoded, once or several times.
   The `@` of a file such as `logo@2x.png` is hidden meanwhile, since RE2 cannot look ahead. #}
{% macro without_addresses(column) -%}
    {%- set code = '%(?:25)*' -%}
    {#- These ranges compile many times as fast as the class of all letters. -#}
    {%- set letter = '[A-Za-z\\x{C0}-\\x{1FFF}\\x{3040}-\\x{D7AF}]|' ~ code ~ '(?i:[46][1-9a-f]|[57][\\da]|[89a-f][\\da-f])' -%}
    {%- set in_label = letter ~ '|[\\d-]|' ~ code ~ '(?i:3\\d|2d)' -%}
    {%- set mailbox = '(?:' ~ in_label ~ "|[_.+'']|" ~ code ~ '(?i:2[7be]|5f))+' -%}
    {%- set domain = '(?:(?:' ~ in_label ~ ')+(?:\\.|' ~ code ~ '2[eE]))+(?:' ~ letter ~ '){2,}' -%}
    {%- set separator = '(' ~ code ~ '(?i:2[0236cf]|3[a-f]))?' -%}
    {%- set extension = '\\.(?i:png|jpe?g|gif|webp|avif|svg|ico|css|m?js|json|pdf|mp4)' -%}
    {%- set file = '(?:\\d+(?:x|(?:\\.\\d+)+)[\\w.-]*|[\\w-]+)' ~ extension ~ '(?:$|[^\\w.-])' -%}
    case
        when contains({{ column }}, '@') or contains({{ column }}, '%') then replace(regexp_replace(
            regexp_replace({{ column }}, '@({{ file }})', chr(1) || '\1', 'g'),
            '{{ separator }}{{ mailbox }}(?:@|{{ code }}40){{ domain }}', '\1(email)', 'g'
        ), chr(1), '@')
        else {{ column }}
    end
{%- endmacro %}
