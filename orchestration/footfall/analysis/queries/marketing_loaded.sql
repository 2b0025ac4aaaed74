-- What the Marketing page has to work with.
select
    min(marketing_date) as first_date,
    coalesce(max(marketing_date) filter (marketing_date <= date '{today}'), min(marketing_date)) as newest_date,
    coalesce(bool_or(visits > 0), false) as has_visits,
    coalesce(bool_or(orders > 0 or revenue <> 0), false) as has_sales,
    coalesce(bool_or(revenue_with_margin <> 0), false) as has_costs,
    exists (from attribution_touches where session_id is not null) as has_touches,
    exists (from fct_ad_spend) as has_spend,
    coalesce(
        (select min(currency) from insights_window),
        (select min(source_currency) from fct_ad_spend where spend is not null)
    ) as currency
from marketing_daily
where model = '{model}'
