-- Sorting takes less time and memory than grouping when nearly every fingerprint is unique.
select distinct fingerprint
from (
    select fingerprint
    from ({arriving})
    window sorted as (order by fingerprint)
    qualify fingerprint = lag(fingerprint) over sorted and version <> lag(version) over sorted
)
