-- For each delivery, how many contested rows changed what stands, and how many of those replaced others.
with newest as (
    select {fingerprint} as fingerprint, max(_row_id) >> 32 as delivery, count(*) as row_count from arrived group by all
),

changes as (
    select
        differences.fingerprint,
        if(differences.delivery >= {first_delivery}, differences.delivery, newest.delivery) as delivery,
        least(differences.gained, newest.row_count) as gained
    from differences
    inner join newest using (fingerprint)
    where differences.gained > 0
),

losses as (
    select fingerprint, -sum(gained) as lost from differences where gained < 0 group by all
)

select delivery, sum(gained)::bigint, sum(least(gained, coalesce(lost, 0)))::bigint
from (select fingerprint, delivery, sum(gained) as gained from changes group by all)
left join losses using (fingerprint)
group by delivery
