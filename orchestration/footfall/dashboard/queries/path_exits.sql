select page, depth, {measures}
from steps
group by page, depth
having sum(steps.exits) > 0
