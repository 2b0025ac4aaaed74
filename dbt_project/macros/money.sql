{# `money` names the facts to use: `event_money` or `sales_money`. #}

{# The currency of a row: its own, else the one that its source is given in the settings. #}
{% macro currency_of(money, currency, source) -%}
    {%- set by_source = fact(money ~ '.by_source', {}) -%}
    coalesce(
        {{ currency }}
        {%- for name, code in by_source.items() %}, if({{ source }} = {{ text(name) }}, {{ text(code) }}, null){% endfor -%}
    )
{%- endmacro %}


{# Whether amounts in this currency are already in that of the reports, as those with none are. #}
{% macro is_report_currency(money, currency) -%}
    {%- if fact(money ~ '.carried') -%}
        coalesce({{ currency }} = {{ text(fact(money ~ '.report')) }}, {{ currency }} is null)
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}


{# Joins `rates`: the one in force on that day, unless the amount needs none. #}
{% macro join_rates(money, currency, day) -%}
    {%- if is_in_use('exchange_rates') -%}
    left join (
        select
            currency,
            rate,
            valid_from,
            lead(valid_from, 1, date '9999-12-31') over (partition by currency order by valid_from) as valid_until
        from {{ source('collection', 'exchange_rates') }}
        where {{ fact(money ~ '.report') is not none }}
    ) as rates
        on {{ currency }} = rates.currency and {{ day }} >= rates.valid_from and {{ day }} < rates.valid_until
    {%- endif -%}
{%- endmacro %}

{% macro rate() -%}
    {{ if_joined(is_in_use('exchange_rates'), 'rates.rate') }}
{%- endmacro %}


{# An amount in the currency of the reports, or null where no rate is known. Needs `join_rates`. #}
{% macro in_report_currency(money, amount, currency) -%}
    case
        when {{ is_report_currency(money, currency) }} then {{ amount }}
        else {{ times(amount, rate()) }}
    end
{%- endmacro %}


{# The product of two amounts, to four places. Null past 14 digits. #}
{% macro times(amount, factor) -%}
    try_cast(({{ amount }})::decimal(28, 4) * ({{ factor }}) as decimal(18, 4))
{%- endmacro %}


{% macro line_amount(amount) -%}
    {{ in_report_currency('sales_money', amount, 'lines.currency') }}
{%- endmacro %}
