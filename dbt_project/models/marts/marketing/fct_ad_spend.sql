{%- set currency = currency_of('spend_money', 'spend.currency', 'spend._source') %}

with spend as (
    {%- if 'ad_spend' in setting('entities', {}) %}
        -- The workspace has an entity of its own under this name, which can have any columns.
        select
            null::date as spend_date,
            {{ each_column(['source', 'channel', 'campaign', 'currency', '_source'], 'null::varchar') }},
            {{ each_column(['clicks', 'impressions'], 'null::bigint') }},
            null::decimal(18, 4) as spend
    {%- else %}
        select * from {{ source('collection', 'ad_spend') }}
    {%- endif %}
)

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
from spend
{{ join_label('channels', 'spend.channel') }}
{{ join_label('campaigns', 'spend.campaign') }}
{{ join_rates('spend_money', currency, 'spend.spend_date') }}
where spend.spend_date is not null and spend.spend is not null
