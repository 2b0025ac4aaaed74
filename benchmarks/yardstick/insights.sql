-- Sales lines to customer insights, in one pass with no batching. Variables: files (a glob), last_day (of a month).
-- Its pricing_opportunity uses a plain segment mean. It stands in for that work, and is not Footfall's rule.
create table customer_product_monthly as
select
    customer_id, customer_group, product_id,
    date_trunc('month', ordered_at::date)::date as pricing_month,
    sum(revenue) as revenue,
    sum(revenue - cost) as margin,
    sum(quantity) as quantity,
    count(*) as line_count
from read_parquet(getvariable('files'))
where ordered_at >= (date_trunc('month', getvariable('last_day')::date) - interval 11 month)::timestamptz
    and ordered_at < (getvariable('last_day')::date + 1)::timestamptz
group by all;

-- Months are numbered -5.5 to 5.5, whose squares add up to 143, so slope / |mean| needs no empty months.
create macro trend(weighted, total) as weighted / 143 / nullif(abs(total) / 12, 0);
create macro score(t) as case
    when t is null then 50 when t > 0.25 then 100 when t > 0.15 then 75 when t > 0.05 then 60
    when t >= -0.05 then 50 when t >= -0.15 then 40 when t >= -0.25 then 25 else 0
end;

create table customer_products as
select
    customer_id, customer_group, product_id,
    sum(revenue) as revenue, sum(margin) as margin, sum(quantity) as quantity,
    sum(revenue::double * x) as revenue_x, sum(margin::double * x) as margin_x
from (
    select *, 5.5::double - date_diff('month', pricing_month, getvariable('last_day')::date) as x
    from customer_product_monthly
)
group by all;

create table customer_insights as
with segment_prices as (
    select customer_group, product_id, sum(revenue)::double / sum(quantity)::double as unit_price
    from customer_products
    where quantity > 0 and revenue > 0
    group by all
),

customers as (
    select
        customer_id,
        sum(revenue) as revenue, sum(margin) as margin, sum(quantity) as quantity,
        trend(sum(revenue_x), sum(revenue)) as revenue_trend,
        trend(sum(margin_x), sum(margin)) as margin_trend,
        sum(if(quantity > 0 and revenue > 0, greatest(0, unit_price * quantity::double - revenue::double), 0))
            as pricing_opportunity
    from customer_products
    left join segment_prices using (customer_group, product_id)
    group by customer_id
),

ranked as (
    select
        *,
        sum(revenue) over (order by revenue desc, customer_id) / sum(revenue) over () as share
    from customers
)

select
    * exclude (share),
    (score(revenue_trend) + score(margin_trend)) / 2 as health_score,
    case
        when share <= 0.2 or share = min(share) over () then 'A'
        when share <= 0.5 then 'B'
        when share <= 0.95 then 'C'
        else 'D'
    end as revenue_class
from ranked;
