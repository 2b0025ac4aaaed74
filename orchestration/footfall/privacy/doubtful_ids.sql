-- A login or a customer that stays, though the reports took it for somebody who is erased.
with erased as (
    select value from subjects where kind = 'contact'
)

select distinct id
from (
    select unnest([contact_id, person_id]) as id
    from logins
    where has_another_address and (contact_id in (from erased) or person_id in (from erased))
)
where id not in (from erased)
order by id
