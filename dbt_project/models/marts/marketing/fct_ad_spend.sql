{%- set currency = currency_of('spend_money', 'spend.currency', 'spend._source') %}

select
    spend.spend_date,
    spend.source,
    {{ label_or('channels', 'spend.channel') }} as channel,
    coalesce({{ label_or('campaigns', 'spend.campaign') }}, '(none)') as campaign,
    {{ in_report_currency('spend_money', 'spend.spend', currency) }} as spend,
    spend.clicks,
    spend.impressions,
    {{ currency }} as source_currency,
    spend.spend as source_spend
from {{ source('collection', 'ad_spend') }} as spend
{{ join_label('channels', 'spend.channel') }}
{{ join_label('campaigns', 'spend.campaign') }}
{{ join_rates('spend_money', currency, 'spend.spend_date') }}
