-- The touches of the orders in some dates, with a row for each model that gives them any weight.
with touches as (
    select
        * exclude ({models}),
        unnest({model_names}) as model,
        unnest([{models}]) as weight
    from {touches}
    where {order_dates} and {names}
)

select * from touches
where weight > 0
