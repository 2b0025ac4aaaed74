-- Every event that its own ids may show to be theirs, and some more.
create temp table suspects as
select {columns}
from ({events})
where
    visitor_id in (select value from subjects)
    or contact_id in (select value from subjects)
    or {may_have_an_address}
    or coalesce(identifiers, email, order_id) is not null
