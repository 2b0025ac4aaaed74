{{ config(schema='internal', tags=['footfall_insights']) }}

{{ found_contacts(ref('stg_order_items')) }}
