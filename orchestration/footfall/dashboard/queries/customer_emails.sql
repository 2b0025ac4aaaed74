-- The contact's address, else the one on the newest sale. Only a download waits for this, since it reads the lines.
with addresses as (
    select contact_id as customer_id, email, timestamptz 'infinity' as seen_at from dim_contacts
    union all
    select customer_id, email, ordered_at from ({sales})
    union all
    select contact_id, contact_lookup ->> 1, timestamptz '-infinity' from main_internal.int_found_customers
    union all
    select customer_id, customer_id, timestamptz '-infinity' from dim_customers
),

emails as (
    select customer_id, arg_max(email, (seen_at, email)) as email
    from addresses
    where email like '_%@_%'
    group by customer_id
)

from ({customers})
left join emails using (customer_id)
