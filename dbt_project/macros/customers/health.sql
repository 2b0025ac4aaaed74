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
        {{ trend_score('revenue_trend') }} as revenue_score,
        if(
            margin is null or (lacks_cost_l12m and not {{ has_enough_costs('l12m') }}),
            null,
            {{ trend_score('margin_trend') }}
        ) as margin_score,
        -- Returns that grow smaller make a rising trend.
        if(
            revenue < 0, 0, coalesce({{ weight }} * revenue_score + (1 - {{ weight }}) * margin_score, revenue_score)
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
            margin::double / nullif(revenue_with_margin::double, 0) as margin_share,
            {{ costed_share('revenue_with_margin', 'revenue') }} as costed_share,
            {{ margin_trend('l12m') }} as margin_trend,
            {{ margin_trend('ytd') }} as margin_trend_ytd
            {%- for measure, name in [('revenue', 'revenue'), ('quantity', 'volume')] %},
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


{# What their margin and health rest on. #}
{% macro health_evidence_columns(rows) -%}
    {{ each_column(['revenue_with_margin', 'costed_share', 'revenue_score', 'margin_score'], rows ~ '.$') }}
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
