{{ config(materialized='working_table') }}

{{ yearly_sums(ref('customer_monthly'), 'customer_id') }}
