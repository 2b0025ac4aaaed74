{{ config(schema='internal') }}

{{ found_contacts('(from ' ~ ref('stg_order_items') ~ ' where ' ~ has_contact_lookups() ~ ')') }}
