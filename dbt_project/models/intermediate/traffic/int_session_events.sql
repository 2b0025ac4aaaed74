{{ config(materialized='working_view', meta={'role': 'session_members'}) }}

-- A view, so that the sessions can be told apart even when another of these columns cannot be computed.
select
    *,
    if(is_page_view, page, name) as subject
from {{ ref('int_ordered_events') }}
