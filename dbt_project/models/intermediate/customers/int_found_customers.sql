{{ config(schema='internal', tags=['footfall_insights']) }}

{{ found_contacts('(from ' ~ ref('stg_order_items') ~ ' where ' ~ has_contact_lookups() ~ ')') }}
