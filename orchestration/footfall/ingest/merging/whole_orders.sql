insert into contested
with lines as (
    select order_id, {fingerprint} as fingerprint, {report} as report, true as has_arrived
    from ({arriving})
    where {is_reported}
    union all
    select order_id, {fingerprint}, {report}, false from ({stored}) where {is_reported}
),

orders as (
    select order_id
    from lines
    group by order_id
    having bool_or(fingerprint in (from contested)) or (bool_or(has_arrived) and min(report) <> max(report))
)

select distinct fingerprint from lines semi join orders using (order_id);
