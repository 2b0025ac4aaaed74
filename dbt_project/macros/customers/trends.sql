{# Monthly rows summed up by some columns, with the exact sums from which trends follow. An unfinished month would
   make every customer look as if they were shrinking, so only whole ones enter those. #}
{% macro yearly_sums(rows, keys) -%}
    {%- set least_share = setting('insights.min_costed_share') -%}
    select
        {{ keys }},
        bit_or(1 << (month_number + 13)) as months_with_sales,
        sum({{ squared('revenue') }} * is_in_l12m) as revenue_l12m_squares,
        sum(revenue_with_margin) as revenue_with_margin
        {%- for measure, monthly in [('revenue', 'revenue'), ('margin', 'whole_margin'), ('quantity', 'quantity')] %},
        sum({{ measure }}) as {{ measure }}
        {%- for period in ['l12m', 'ytd'] %},
        sum({{ monthly }} * is_in_{{ period }}) as {{ measure }}_{{ period }}_sum,
        sum({{ monthly }} * {{ period }}_offset) as {{ measure }}_{{ period }}_moment
        {%- endfor %}
        {%- endfor %}
        {%- for period in ['l12m', 'ytd'] %},
        bool_or(whole_margin is null and revenue <> 0 and is_in_{{ period }} = 1) as lacks_cost_{{ period }},
        sum(is_costed * is_in_{{ period }})::integer as costed_{{ period }}_months,
        sum(is_costed * {{ period }}_offset)::integer as costed_{{ period }}_offsets,
        sum(is_costed * {{ period }}_offset * {{ period }}_offset)::integer as costed_{{ period }}_squares
        {%- endfor %}
    from (
        select
            *,
            -- Lines without a cost take the rate of the month's others, or fewer costs would look like less margin.
            case
                when revenue_with_margin = revenue then margin
                when revenue_with_margin / nullif(revenue, 0) between {{ least_share }} and 1 / {{ least_share }}
                    then (margin * (revenue / revenue_with_margin))::decimal(18, 4)
            end as whole_margin,
            (whole_margin is not null)::tinyint as is_costed
        from {{ rows }}
    ) as sales
    inner join (
        select
            (first_whole_month + to_months(month_number))::date as pricing_month,
            month_number,
            month_number - (l12m_months - ytd_months) as ytd_month_number,
            (month_number >= 0 and month_number < l12m_months)::tinyint as is_in_l12m,
            (ytd_month_number >= 0 and ytd_month_number < ytd_months)::tinyint as is_in_ytd,
            (is_in_l12m * (2 * month_number - l12m_months + 1))::tinyint as l12m_offset,
            (is_in_ytd * (2 * ytd_month_number - ytd_months + 1))::tinyint as ytd_offset
        from {{ ref('insights_window') }}
        cross join unnest(range(-13, 13)::integer[]) as numbers (month_number)
    ) as months using (pricing_month)
    group by {{ keys }}
{%- endmacro %}

{# Least-squares slope / abs(mean) over n months, empty ones included. With each month's offset from the middle
   counted in half months, that is 6 * sum(offset * y) / ((n^2 - 1) * abs(sum(y))). #}
{% macro trend(measure, period) -%}
    case
        when {{ period }}_months >= 2 and {{ measure }}_{{ period }}_sum <> 0 then round(
            6 * {{ measure }}_{{ period }}_moment::double
            / (({{ period }}_months ** 2 - 1) * abs({{ measure }}_{{ period }}_sum::double)),
            12
        )
    end
{%- endmacro %}


{# The same for margin. If some month's cost is not known, the line goes through just the months whose cost is. #}
{% macro margin_trend(period) -%}
    {%- set months, offsets = 'costed_' ~ period ~ '_months', 'costed_' ~ period ~ '_offsets' -%}
    {%- set total = 'margin_' ~ period ~ '_sum' -%}
    case
        when lacks_cost_{{ period }} is not true then {{ trend('margin', period) }}
        when {{ has_enough_costs(period) }} and {{ total }} <> 0 then round(
            2 * {{ months }} * ({{ months }} * margin_{{ period }}_moment - {{ offsets }} * {{ total }})::double
            / (({{ months }} * costed_{{ period }}_squares - {{ offsets }} ** 2) * abs({{ total }}::double)),
            12
        )
    end
{%- endmacro %}


{% macro has_enough_costs(period) -%}
    costed_{{ period }}_months >= greatest(2, {{ setting('insights.min_active_months') }})
{%- endmacro %}
