{{ config(materialized='working_table') }}

-- They are few. Without this table, each day's events would search all sessions for them.
select
    session_date + 1 as event_date,
    {{ session_columns_for_events() }}
from {{ ref('fct_sessions') }} as sessions
where {{ local_date('ended_at') }} > session_date
