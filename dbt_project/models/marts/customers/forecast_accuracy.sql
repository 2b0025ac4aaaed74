with methods as (
    select
        unnest(['last_quarter', 'blend', 'model']) as method,
        unnest([0, {{ setting('insights.blend_weight') }}, 1])::double as model_weight
),

-- Customers who first bought in the held-out months could not have been foreseen, and are in no figure.
tries as (
    select
        methods.method,
        methods.model_weight,
        afterwards.last_quarter_revenue as actual,
        {{ weighted_forecast('methods.model_weight', 'fitted.quarter_revenue', 'known.last_quarter_revenue') }}
            as predicted
    from {{ ref('int_model_forecasts') }} as fitted
    inner join {{ ref('int_purchase_histories') }} as known
        on fitted.customer_id = known.customer_id and known.is_backtest
    inner join {{ ref('int_purchase_histories') }} as afterwards
        on fitted.customer_id = afterwards.customer_id and not afterwards.is_backtest
    cross join methods
    where fitted.is_backtest
),

totals as (
    select
        method,
        model_weight,
        count(*) as customers,
        sum(actual) as actual,
        sum(predicted) as predicted,
        sum({{ squared('actual - predicted') }}) as squared_error
    from tries
    group by method, model_weight
)

select
    totals.method,
    totals.actual,
    totals.predicted,
    sqrt(totals.squared_error::double / totals.customers) as rmse,
    row_number() over (order by totals.squared_error, totals.model_weight) = 1 as is_chosen,
    totals.model_weight,
    totals.customers,
    (bounds.end_date - interval 3 month)::date as start_date,
    bounds.end_date
from totals
cross join {{ ref('insights_window') }} as bounds
