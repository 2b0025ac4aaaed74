-- The cells that mention them, in clear or as the hash that the export made of it.
create or replace temp table mentioning as
select cells.*, recognised.with_orders
from cells
inner join recognised on recognised.trait = {mention} || cells.column_name and cells.value = recognised.value
union
select cells.*, listed.with_orders
from cells
inner join ({listed}) as listed on listed.kind = 'cell' and cells.value = listed.digest
