"""What each ready source reads of its files. The script of the same name says what becomes of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from footfall.entities import heading_key
from footfall.ingest.reading.reader import PLAIN, Framing

TEXT, JSON = "VARCHAR", "JSON"
Shape = str | Mapping[str, "Shape"] | list["Shape"]
"""As `json_transform` takes it. Every value is text until the entity's own rules type it."""


@dataclass(frozen=True)
class ReadyFormat:
    fields: Mapping[str, Shape]
    needs: str
    """The fields by which its files are known. `a|b` asks for either."""
    framing: Framing = PLAIN
    is_in_utc: bool = True
    """Whether times without a zone are known to be UTC."""
    helpers: tuple[str, ...] = ()
    """Scripts that run before its own."""

    def lacks(self, headings: Collection[str]) -> str | None:
        keys = set(map(heading_key, headings))
        groups = [group.split("|") for group in self.needs.split()]
        return next((" or ".join(group) for group in groups if keys.isdisjoint(map(heading_key, group))), None)


def _fields(texts: str = "", **others: Shape) -> dict[str, Shape]:
    return {**dict.fromkeys(texts.split(), TEXT), **others}


_GA4_CAMPAIGN = _fields("source medium campaign_name")
_GA4 = _fields(
    "event_timestamp event_name user_pseudo_id user_id batch_event_index",
    event_params=[_fields("key", value=_fields("string_value int_value double_value float_value"))],
    device=_fields("category operating_system language", web_info=_fields("browser hostname")),
    geo=_fields("country region city"),
    app_info=_fields("id"),
    collected_traffic_source=_fields("manual_source manual_medium manual_campaign_name gclid"),
    session_traffic_source_last_click=_fields(cross_channel_campaign=_GA4_CAMPAIGN, manual_campaign=_GA4_CAMPAIGN),
    ecommerce=_fields("transaction_id purchase_revenue refund_value"),
    items=[_fields("item_id item_name price quantity item_revenue item_refund")],
)

# Where the fields stand among the 131 of an enriched event, which has no header.
_SNOWPLOW_POSITIONS = {
    "app_id": 0, "collector_tstamp": 3, "event": 5, "event_id": 6, "user_id": 12, "domain_userid": 15,
    "domain_sessionidx": 16, "network_userid": 17, "geo_country": 18, "geo_region": 19, "geo_city": 20,
    "geo_region_name": 24, "page_url": 29, "page_referrer": 31, "mkt_medium": 47, "mkt_source": 48, "mkt_campaign": 51,
    "contexts": 52, "se_action": 54, "tr_orderid": 59, "tr_total": 61, "ti_orderid": 67, "ti_sku": 68, "ti_name": 69,
    "ti_price": 71, "ti_quantity": 72, "useragent": 77, "br_lang": 83, "tr_currency": 108, "ti_currency": 112,
    "domain_sessionid": 123, "derived_tstamp": 124, "event_name": 126,
}  # fmt: skip
_SNOWPLOW_HEADER = tuple({at: name for name, at in _SNOWPLOW_POSITIONS.items()}.get(n, "") for n in range(131))
_SNOWPLOW_SALE = _fields("transaction_id revenue currency id name price quantity")
_SNOWPLOW = _fields(
    " ".join(_SNOWPLOW_POSITIONS),
    contexts=_fields(data=[_fields("schema", data=_SNOWPLOW_SALE)]),
    contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_1=[_SNOWPLOW_SALE],
    contexts_com_snowplowanalytics_snowplow_ecommerce_product_1=[_SNOWPLOW_SALE],
)

_SEGMENT = _fields(
    "type event name messageId anonymousId userId previousId timestamp originalTimestamp receivedAt sentAt",
    traits=JSON,
    context=_fields(
        "userAgent locale sessionId",
        traits=JSON,
        page=_fields("url path referrer"),
        campaign=_fields("name source medium"),
        location=_fields("country region city"),
        app=_fields("name"),
        os=_fields("name"),
    ),
    properties=_fields(
        "url path referrer query order_id orderId revenue total value currency",
        products=[_fields("product_id productId id sku name price quantity")],
    ),
)

_XCONNECT_LINK = _fields("Id @odata.id")
_XCONNECT = _fields(
    "Id StartDateTime ChannelId CampaignId UserAgent",
    Contact=_XCONNECT_LINK,
    DeviceProfile=_XCONNECT_LINK,
    WebVisit=_fields(
        "SiteName Referrer Language", Browser=_fields("BrowserMajorName"), OperatingSystem=_fields("Name")
    ),
    IpInfo=_fields("Country Region City"),
    Events=[
        _fields(
            "@odata.type Id DefinitionId Timestamp Duration EngagementValue ItemId Url ItemLanguage Keywords Data "
            "CampaignDefinitionId MonetaryValue CurrencyCode"
        )
    ],
)

_CDP_PERSON = _fields("email", identifiers=[_fields("provider id")])
_CDP_ORDER = _fields(
    "referenceId orderedAt status currencyCode price channel pointOfSale",
    contact=_CDP_PERSON,
    orderItems=[_fields("referenceId productId name quantity price currencyCode status orderedAt")],
)
_CDP_GUEST = _fields("guestType firstName lastName firstSeen lastSeen country city", extensions=[JSON], **_CDP_PERSON)
_CDP_STREAM = _fields(
    "type browser_id channel pos page language currency timestamp created_at firstname lastname product_name "
    "reference_id status utm_source utm_medium utm_campaign",
    product=JSON,
    order=_CDP_ORDER,
    ext=JSON,
    **_CDP_PERSON,
)
_CDP_EXPORT = _fields(
    "meta_ref meta_guest_ref meta_session_ref meta_order_ref meta_created_at meta_modified_at type core_channel "
    "core_currency_code core_language core_page core_point_of_sale core_reference_id core_ordered_at core_price "
    "core_status core_product_id core_name core_quantity "
    # Footfall's own exports add these.
    "has_event_id visitor_id contact_id source_session_id session_number sequence name engagement_value monetary_value "
    "duration_seconds referrer referring_site channel campaign traffic_source traffic_medium country region city "
    "device browser os user_agent customer_group status variants revenue cost list_revenue is_counted line_count",
    bxt=_fields("name firstName lastName email identifiers pointOfSale channel"),
    ext=JSON,
)

FORMATS = {
    "ga4": ReadyFormat(_GA4, "event_timestamp event_name event_params user_pseudo_id|user_id"),
    "snowplow": ReadyFormat(
        _SNOWPLOW,
        "event_id derived_tstamp|collector_tstamp event|event_name domain_userid|network_userid|user_id",
        Framing(unwritten_header=_SNOWPLOW_HEADER),
    ),
    "segment": ReadyFormat(
        _SEGMENT,
        "type anonymousId|userId timestamp|originalTimestamp|receivedAt|sentAt",
        Framing(envelopes=("batch",)),
    ),
    "xconnect": ReadyFormat(_XCONNECT, "Id StartDateTime|Events Contact|DeviceProfile", Framing(envelopes=("value",))),
    "cdp_batch": ReadyFormat(
        _fields("ref schema mode", value=_CDP_GUEST | _CDP_ORDER),
        "schema mode value",
        is_in_utc=False,
        helpers=("cdp",),
    ),
    "cdp_stream": ReadyFormat(_CDP_STREAM, "type browser_id", is_in_utc=False, helpers=("cdp", "cdp_carts")),
    "cdp_export": ReadyFormat(_CDP_EXPORT, "meta_ref", helpers=("cdp", "cdp_export_context")),
}
