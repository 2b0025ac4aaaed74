-- A cohort belongs to the dates if its week or month touches them.
select cohort_{unit} as cohort, {unit}s_since as period, first_channel, complete_{unit}s as complete_periods, {sums}
from {rows}
where cohort_{unit} < date '{end}' and cohort_{unit} + interval 1 {unit} > date '{start}'
group by all
