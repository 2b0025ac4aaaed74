with fitted as (
    select {{ each_column(['r', 'alpha', 'a', 'b', 'p', 'q', 'gamma'], 'max($)') }}
    from {{ ref('int_model_forecasts') }}
    where not is_backtest
),

counted as (
    select
        count(*) as customers,
        count(*) filter (purchase_days > 1) as repeat_customers
    from {{ ref('int_purchase_histories') }}
    where not is_backtest
)

select * from fitted
cross join counted
