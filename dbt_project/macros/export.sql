{# True for what happened before the export's cut-off. Outside an export there is none. #}
{% macro is_before_cutoff(instant) -%}
    {{ instant ~ " < timestamptz '" ~ fact('cutoff') ~ "'" if fact('cutoff') else 'true' }}
{%- endmacro %}


{# A value that describes a person, as `[export] personal_fields` wants it. #}
{% macro personal(name, value) -%}
    {%- set handling = 'keep' if name in setting('export.plain_columns', []) else setting('export.personal_fields') -%}
    {%- if handling == 'hash' -%}
        sha256({{ text(fact('salt')) }} || lower(({{ value }})::varchar))
    {%- else -%}
        {{ 'null::varchar' if handling == 'omit' else value }}
    {%- endif -%}
{%- endmacro %}

{# A map that has all these keys in every row. The cast is four times as fast as `map()`, which checks each row's keys. #}
{% macro fixed_map(values) -%}
    cast(struct_pack(
        {%- for key, value in values.items() %}{{ quoted(key) }} := ({{ value }})::varchar{{ ', ' if not loop.last }}{% endfor -%}
    ) as map (varchar, varchar))
{%- endmacro %}

{# A map of those (key, expression) pairs that have a value. #}
{% macro text_map(pairs) -%}
    {%- if pairs -%}
        map_from_entries([
            pair for pair in [
                {%- for key, value in pairs %}({{ text(key) }}, ({{ value }})::varchar){{ ', ' if not loop.last }}{% endfor -%}
            ] if pair[2] is not null
        ])
    {%- else -%}
        cast(map {} as map (varchar, varchar))
    {%- endif -%}
{%- endmacro %}


{# The columns that were sent beside the native ones, as a map. Any of them may be personal.
   `side` is `first` for a source's rows. #}
{% macro sent_map(entity, rows=none, side='last') -%}
    {%- set pairs = [] -%}
    {%- for name in fact('sent_columns.' ~ entity, []) -%}
        {%- set column = sent_columns(entity)[loop.index0][0 if side == 'first' else 1] -%}
        {%- do pairs.append((name, personal(name, (rows ~ '.' if rows else '') ~ column))) -%}
    {%- endfor -%}
    {{ text_map(pairs) }}
{%- endmacro %}


{# A session's guest rests on the session alone, so that a day once exported never has to change for a later merge. #}
{% macro guest_ref(sessions) -%}
    coalesce({{ sessions }}.contact_id, 'visitor-' || {{ sessions }}.visitor_id)
{%- endmacro %}


{% macro client_channel(device) -%}
    if(lower({{ device }}) in ('mobile', 'tablet'), 'MOBILE_WEB', 'WEB')
{%- endmacro %}


{% macro session_columns_for_events() -%}
    session_id, visitor_id, source_session_id, started_at, ended_at,
    {{ guest_ref('sessions') }} as guest_ref, {{ client_channel('device') }} as client_channel
{%- endmacro %}
