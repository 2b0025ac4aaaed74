{{ config(materialized='working_table') }}

{%- set referrers = '(select distinct referrer from ' ~ ref('stg_events') ~ ' where referrer is not null)' %}

select
    referrer,
    _page_name as name
from ({{ with_page_name(referrers, 'referrer', url_parameters()) }})
