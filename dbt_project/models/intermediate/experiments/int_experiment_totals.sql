{{ config(materialized='working_table') }}

with members as (
    select * from {{ ref('int_experiment_entries') }}
    where variant is not null
),

goals as not materialized (
    select
        session_id,
        occurred_at,
        position,
        if(name in ('orders', 'revenue'), 'goal:' || name, {{ dimension_key('name') }}) as metric
    from {{ ref('fct_events') }}
    where type = 'goal' and {{ is_in_use('events.experience_id') }}
),

goals_met as (
    select distinct
        members.experience_id,
        members.variant,
        members.person_id,
        goals.metric
    from goals
    inner join {{ ref('session_people') }} as people on goals.session_id = people.session_id
    inner join members on people.person_id = members.person_id
    where
        goals.occurred_at > members.entered_at
        or (goals.session_id = members.session_id and goals.position > members.position)
),

later_orders as (
    select
        members.experience_id,
        members.variant,
        members.person_id,
        orders.revenue,
        -- An order with only a date is at that day's end, unless an event tells when it was placed.
        coalesce(if(orders.placed_at <> orders.ordered_at, links.occurred_at, null), orders.placed_at) as counted_at
    from {{ ref('fct_orders') }} as orders
    inner join members on orders.person_id = members.person_id
    left join {{ ref('int_order_sessions') }} as links
        on orders.order_id = links.order_id and links.is_placed_here
    where counted_at > members.entered_at
    -- A credit note is for the latest order before it, and counts only if that order does.
    qualify
        bool_or(not orders.is_return) over (partition by members.experience_id, members.person_id order by counted_at)
),

buyers as (
    select
        experience_id,
        variant,
        sum(revenue)::decimal(19, 4) as revenue
    from later_orders
    group by experience_id, variant, person_id
),

sales_metrics as (
    select unnest(['orders', 'revenue']) as metric
),

totals as (
    select
        experience_id,
        variant,
        metric,
        count(*) as converted,
        converted as total,
        converted as total_of_squares
    from goals_met
    group by experience_id, variant, metric
    union all
    select
        experience_id,
        variant,
        metric,
        count(*) as converted,
        if(metric = 'orders', converted::double, sum(revenue)::double) as total,
        if(metric = 'orders', converted::double, sum(revenue * revenue)::double) as total_of_squares
    from buyers
    cross join sales_metrics
    group by experience_id, variant, metric
),

metrics as (
    select metric from sales_metrics
    union
    select metric from goals
)

select
    experience_id,
    metric,
    variant,
    variants.is_baseline,
    variants.people,
    variants.planned_share,
    metric <> 'revenue' as is_share,
    coalesce(totals.converted, 0)::bigint as converted,
    coalesce(totals.total, 0)::double as total,
    coalesce(totals.total_of_squares, 0)::double as total_of_squares,
    variants.people_left_out,
    variants.first_entered_at,
    variants.last_entered_at,
    {{ setting('experiments.false_verdict_rate') }}::double as false_verdict_rate,
    {{ setting('experiments.uneven_split_p_value') }}::double as uneven_split_p_value,
    {{ setting('experiments.min_people') }}::bigint as min_people,
    {{ setting('experiments.lift_scale') }}::double as lift_scale
from {{ ref('int_experiment_variants') }} as variants
cross join metrics
left join totals using (experience_id, variant, metric)
