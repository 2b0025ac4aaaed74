{{ config(materialized='working_view') }}

with owners as (
    {{ device_owners(ref('int_sign_ins')) }}
),

sessions as (
    select
        session_id,
        session_date,
        visitor_id,
        started_at,
        ended_at,
        engagement_value,
        channel,
        campaign
    from {{ ref('fct_sessions') }}
)

{{ with_owners('sessions', 'owners', ['contact_id']) }}
