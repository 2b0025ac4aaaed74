{{ config(materialized='working_view') }}

select
    experience_id as meta_ref,
    {{ text(setting('export.client_key')) }} as meta_client_key,
    updated_at as meta_modified_at,
    name,
    type,
    status,
    variants,
    {{ sent_map('experience_definitions', side='first') }} as ext
from {{ source('collection', 'experience_definitions') }}
