-- The amounts of some orders, each shared out among the visits that led to it.
select sessions.*, touches._amount
from fct_sessions as sessions
inner join touches on sessions.session_id = touches.session_id and sessions.session_date = touches.session_date
