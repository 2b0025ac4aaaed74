{{ config(meta={'keeps_sent_columns': true}) }}

with records as (
    select
        records.*,
        coalesce(survivors.surviving_id, records.contact_id) as _surviving_id,
        survivors.surviving_id is not null as _is_merged
    from {{ ref('int_contact_records') }} as records
    left join {{ ref('int_contact_merges') }} as survivors on records.contact_id = survivors.contact_id
)

-- What the surviving record lacks, it takes from those that were merged into it.
select
    _surviving_id as contact_id,
    {{ each_column(contact_attributes(), 'arg_min($, (_is_merged, contact_id))') }}
from records
group by _surviving_id
