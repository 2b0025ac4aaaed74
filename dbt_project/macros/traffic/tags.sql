{# The names under which a campaign tag may stand in a URL: the usual one, then Matomo's. #}
{% macro names_of_tag(tag) %}
    {%- set names = ['utm_' ~ tag] -%}
    {%- for prefix in ('mtm_', 'pk_', 'matomo_', 'piwik_') -%}
        {%- do names.extend([prefix ~ tag, prefix ~ 'cpn'] if tag == 'campaign' else [prefix ~ tag]) -%}
    {%- endfor -%}
    {{ return(names) }}
{% endmacro %}


{# A campaign tag in a URL, decoded. `utm_` goes before Matomo's names. #}
{% macro tag_in(url, tag) -%}
    {%- set names = names_of_tag(tag) -%}
    {%- set found -%}
        coalesce(
            nullif(regexp_extract({{ url }}, '(?i)[?&#;]{{ names[0] }}=([^&#]+)', 1), ''),
            regexp_extract({{ url }}, '(?i)[?&#;](?:{{ names[1:] | join('|') }})=([^&#]+)', 1)
        )
    {%- endset -%}
    case when contains({{ url }}, '=') then {% call(encoded) with_value('encoded', found) -%}
        nullif(trim(coalesce(try(url_decode(replace({{ encoded }}, '+', ' '))), {{ encoded }})), '')
    {%- endcall %} end
{%- endmacro %}


{# A campaign tag of an event: from a column of that name, else from its URL. #}
{% macro campaign_tag(tag) -%}
    coalesce({{ (tag_columns(tag) + ['urls.tagged_' ~ tag]) | join(', ') }})
{%- endmacro %}


{# The columns of `events` in which these tags have been sent. #}
{% macro tag_columns() %}
    {%- set columns = [] -%}
    {%- for tag in varargs -%}
        {%- for column in ['utm_' ~ tag, 'mtm_' ~ tag, 'pk_' ~ tag] if column in fact('sent_columns.events', []) -%}
            {%- do columns.append('events.' ~ column) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(columns) }}
{% endmacro %}


{# A URL's query and fragment, with the same name and tags but fewer ids. It drops the unwanted parameters that are
   plain to see, and leaves those that are encoded or could hold a tag. The pattern captures nothing, which RE2 runs
   ten times as fast. #}
{% macro without_ids(ending, parameters) -%}
    {%- set tags = names_of_tag('source') + names_of_tag('medium') + names_of_tag('campaign') -%}
    {%- set names = [] -%}
    {%- for name in unwanted_parameters(parameters) if name | lower not in tags and '%' not in name and ' ' not in name -%}
        {%- set whole_name = '(?i)(?<=&)' ~ name ~ '(?=&)' -%}
        {%- if '*' in name and modules.re.search(whole_name, '&' ~ tags | join('&') ~ '&') -%}
            {#- RE2 cannot say "any `utm_*` but a tag", so the usual others are named. -#}
            {%- do names.extend(modules.re.findall(whole_name, '&utm_content&utm_id&utm_term&mtm_cid&mtm_content&mtm_kwd&')) -%}
        {%- else -%}
            {%- do names.append(name | replace('[^=&#]*', '[\\w.-]*')) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- set query = "'&' || substr(string_split(" ~ ending ~ ", '#')[1], 2) || '&'" -%}
    case
        when starts_with({{ ending }}, '?') and {{ names != [] }}
            then '?' || regexp_replace({{ query }}, {{ text('(?i)&(?:(?:' ~ names | join('|') ~ ')=[^&?;]*&)+') }}, '&', 'g')
                || if(contains({{ ending }}, '#'), substr({{ ending }}, instr({{ ending }}, '#')), '')
        else {{ ending }}
    end
{%- endmacro %}
