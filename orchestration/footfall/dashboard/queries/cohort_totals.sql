select
    max(least(period, complete_periods)) as last_period,
    bool_or(period > complete_periods) as has_strays
from cells
