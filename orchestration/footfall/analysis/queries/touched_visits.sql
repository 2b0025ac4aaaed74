-- The amounts of some orders, each shared out among the visits that led to it.
select {columns}, touches._amount
from fct_sessions
inner join touches using (session_id, session_date)
