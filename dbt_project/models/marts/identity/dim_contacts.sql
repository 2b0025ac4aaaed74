{{ config(tags=['footfall_insights'], meta={'keeps_sent_columns': true}) }}

with records as (
    select
        records.*,
        coalesce(merges.surviving_id, records.contact_id) as _surviving_id,
        merges.surviving_id is not null as _is_merged
    from {{ ref('int_contact_records') }} as records
    left join {{ ref('int_contact_merges') }} as merges on records.contact_id = merges.contact_id
)

-- What the surviving record lacks, it takes from those that were merged into it.
select
    _surviving_id as contact_id
    {%- for column in ['name', 'email', 'identifiers', 'customer_group'] + sent_columns('contacts') | map('first') | list %},
        arg_min({{ column }}, (_is_merged, records.contact_id)) as {{ column }}
    {%- endfor %}
from records
group by _surviving_id
