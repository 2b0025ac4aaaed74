{{ config(meta={'dagster': {'ref': {'name': 'origins'}}}) }}

-- One test for the three seeds, because every build runs it.
select origin as seed_row from {{ ref('origins') }}
where (origin is null) <> (channel is null)
union all
select medium as seed_row from {{ ref('mediums') }}
where (medium is null) <> (channel is null)
union all
select parameter as seed_row from {{ ref('url_parameters') }}
where parameter is not null and coalesce(lower(trim(kind)), '') not in ('tracking', 'private', 'paid_click')
