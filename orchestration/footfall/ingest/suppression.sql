insert into recognised
with tokens as (
    select value, unnest({tokens}) as token
    from (select distinct {value} as value from ({rows}))
    where value is not null
)

select {trait}, tokens.value, bool_or(listed.with_orders)
from tokens
inner join ({listed}) as listed on listed.digest = {digest}
where listed.kind in {kinds} or ('address' in {kinds} and listed.kind = 'key' and starts_with(tokens.token, 'email '))
group by tokens.value
