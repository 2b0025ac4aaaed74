-- A row for each visit with its credit, since several orders after one visit are not separate evidence.
select {columns}, touches._amount
from fct_sessions
inner join touches using (session_id, session_date)
