{# Monthly rows summed up by some columns, with the exact sums from which trends follow. An unfinished month would
   make every customer look as if they were shrinking, so only whole ones enter those. #}
{% macro yearly_sums(rows, keys) -%}
    select
        {{ keys }},
        bit_or(1 << (month_number + 1)) as months_with_sales,
        sum(revenue_with_margin) as revenue_with_margin
        {%- for measure in ['revenue', 'margin', 'quantity'] %},
        sum({{ measure }}) as {{ measure }}
        {%- for period in ['l12m', 'ytd'] %},
        sum({{ measure }} * is_in_{{ period }}) as {{ measure }}_{{ period }}_sum,
        sum({{ measure }} * {{ period }}_offset) as {{ measure }}_{{ period }}_moment
        {%- endfor %}
        {%- endfor %}
    from {{ rows }}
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
        cross join unnest(range(-1, 13)::integer[]) as numbers (month_number)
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


{% macro trend_score(trend) -%}
    {%- set slight, clear, strong = setting('insights.trend_thresholds', [0, 0, 0]) -%}
    case
        when {{ trend }} is null then 50
        when {{ trend }} > {{ strong }} then 100
        when {{ trend }} > {{ clear }} then 75
        when {{ trend }} > {{ slight }} then 60
        when {{ trend }} >= -{{ slight }} then 50
        when {{ trend }} >= -{{ clear }} then 40
        when {{ trend }} >= -{{ strong }} then 25
        else 0
    end
{%- endmacro %}


{# Rows that hold the sums above, with their trends and health. #}
{% macro with_health(rows) -%}
    {%- set weight = setting('insights.revenue_weight', 0) -%}
    {%- set problematic, normal, excellent = setting('insights.health_thresholds', [0, 0, 0]) -%}
    select
        *,
        if(
            margin is null,
            {{ trend_score('revenue_trend') }},
            {{ weight }} * {{ trend_score('revenue_trend') }} + (1 - {{ weight }}) * {{ trend_score('margin_trend') }}
        )::double as health_score,
        case
            when active_months < {{ setting('insights.min_active_months') }} then 'Too little history'
            when health_score > {{ excellent }} then 'Excellent'
            when health_score >= {{ normal }} then 'Normal'
            when health_score > {{ problematic }} then 'Low'
            else 'Problematic'
        end as health_class
    from (
        select
            sums.*,
            bit_count(months_with_sales)::integer as active_months,
            margin::double / nullif(revenue_with_margin::double, 0) as margin_share
            {%- for measure, name in [('revenue', 'revenue'), ('margin', 'margin'), ('quantity', 'volume')] %},
            {{ trend(measure, 'l12m') }} as {{ name }}_trend,
            {{ trend(measure, 'ytd') }} as {{ name }}_trend_ytd
            {%- endfor %}
        from {{ rows }} as sums
        cross join {{ ref('insights_window') }}
    )
{%- endmacro %}


{# The columns that customers, products and their pairs all have. #}
{% macro health_columns(rows) -%}
    {%- for column in [
        'revenue', 'margin', 'quantity', 'margin_share', 'active_months', 'revenue_trend', 'margin_trend', 'volume_trend',
        'revenue_trend_ytd', 'margin_trend_ytd', 'volume_trend_ytd', 'health_score', 'health_class'
    ] -%}
        {{ rows }}.{{ column }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{# The class by running share of the positive total, this row included. The largest is always in the top class. #}
{% macro share_class(measure, id, shares, names) -%}
    {%- set descending = '(order by ' ~ measure ~ ' desc, ' ~ id ~ ' rows unbounded preceding)' -%}
    case
        when row_number() over {{ descending }} = 1 then '{{ names[0] }}'
        when {{ measure }} <= 0 then '{{ names[-1] }}'
        {%- for share in shares %}
        when sum(greatest({{ measure }}, 0)) over {{ descending }} <= {{ share }} * sum(greatest({{ measure }}, 0)) over ()
            then '{{ names[loop.index0] }}'
        {%- endfor %}
        else '{{ names[-1] }}'
    end
{%- endmacro %}
