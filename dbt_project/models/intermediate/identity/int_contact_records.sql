{{ config(materialized='working_table') }}

with records as (
    select
        *,
        {{ contact_lookup('contact_id', 'identifiers', 'email') }} as _lookup
    from {{ source('collection', 'contacts') }}
),

found as (
    {{ found_contacts('(select _lookup as contact_lookup from records)') }}
),

identified as (
    select records.* replace (coalesce(records.contact_id, found.contact_id) as contact_id)
    from records
    left join found on records._lookup = found.contact_lookup
)

-- Several records can find the same contact. Each column comes from the latest that has a value.
select
    contact_id,
    {{ each_column(
        ['merged_into'] + contact_attributes(), "arg_max($, (coalesce(updated_at, '-infinity'), _row_id))"
    ) }}
from identified
where contact_id is not null
group by contact_id
