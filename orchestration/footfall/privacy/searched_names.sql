-- What counts as a mention. A short or numeric id in free text is more likely a product's, a quantity or a date.
create temp table searched_names as
select if(kind = 'key', value[len('email ') + 1:], value) as name, bool_or(with_orders) as with_orders
from subjects
where
    (kind = 'key' and starts_with(value, 'email '))
    or (
        strlen(value) >= 8
        and regexp_matches(value, '\pL')
        and (kind in ('contact', 'visitor') or (kind in ('device', 'word') and regexp_matches(value, '\PL')))
    )
group by all
