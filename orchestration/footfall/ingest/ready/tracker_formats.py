"""What the ready sources for trackers and Sitecore read of their files."""

from footfall.ingest.reading.reader import Framing
from footfall.ingest.ready.shapes import JSON, ReadyFormat, fields

_GA4_CAMPAIGN = fields("source medium campaign_name")
_GA4 = fields(
    "event_timestamp event_name user_pseudo_id user_id event_value_in_usd event_bundle_sequence_id "
    "batch_event_index batch_ordering_id batch_page_id",
    event_params=[fields("key", value=fields("string_value int_value double_value float_value"))],
    device=fields("category operating_system language", web_info=fields("browser hostname")),
    geo=fields("country region city"),
    app_info=fields("id"),
    collected_traffic_source=fields("manual_source manual_medium manual_campaign_name gclid dclid"),
    session_traffic_source_last_click=fields(cross_channel_campaign=_GA4_CAMPAIGN, manual_campaign=_GA4_CAMPAIGN),
    ecommerce=fields("transaction_id purchase_revenue refund_value tax_value shipping_value"),
    items=[
        fields(
            "item_id item_name price quantity item_revenue item_refund item_list_name promotion_id promotion_name "
            "item_category item_category2 item_category3 item_category4 item_category5"
        )
    ],
)

# Where the fields are among the 131 of an enriched event, which has no header.
_SNOWPLOW_POSITIONS = {
    "app_id": 0, "collector_tstamp": 3, "event": 5, "event_id": 6, "user_id": 12, "domain_userid": 15,
    "domain_sessionidx": 16, "network_userid": 17, "geo_country": 18, "geo_region": 19, "geo_city": 20,
    "geo_region_name": 24, "page_url": 29, "page_referrer": 31, "mkt_medium": 47, "mkt_source": 48, "mkt_campaign": 51,
    "contexts": 52, "se_action": 54, "unstruct_event": 58, "tr_orderid": 59, "tr_total": 61, "tr_tax": 62,
    "tr_shipping": 63, "ti_orderid": 67, "ti_sku": 68, "ti_name": 69, "ti_category": 70, "ti_price": 71,
    "ti_quantity": 72, "useragent": 77, "br_lang": 83, "tr_currency": 108, "ti_currency": 112,
    "domain_sessionid": 123, "derived_tstamp": 124, "event_name": 126,
    "page_title": 30, "mkt_term": 49, "mkt_content": 50, "se_category": 53, "se_label": 55, "se_property": 56,
    "se_value": 57,
}  # fmt: skip
_SNOWPLOW_HEADER = tuple({at: name for name, at in _SNOWPLOW_POSITIONS.items()}.get(n, "") for n in range(131))
# One shape for all the entities that are read, since the enriched stream has them in one list.
_SNOWPLOW_ENTITY = fields(
    "transaction_id revenue tax shipping discount_amount refund_amount currency id name category price quantity "
    "userId sessionId"
)
_SNOWPLOW_EVENT = fields("type name")
_SNOWPLOW = fields(
    " ".join(_SNOWPLOW_POSITIONS),
    contexts=fields(data=[fields("schema", data=_SNOWPLOW_ENTITY)]),
    unstruct_event=fields(data=fields("schema", data=_SNOWPLOW_EVENT)),
    contexts_=fields(data=[fields("schema", data=JSON)]),
    unstruct_event_=fields(data=fields("schema", data=JSON)),
    unstruct_event_com_snowplowanalytics_snowplow_ecommerce_snowplow_ecommerce_action_1=_SNOWPLOW_EVENT,
    unstruct_event_com_snowplowanalytics_mobile_screen_view_1=_SNOWPLOW_EVENT,
    contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_1=[_SNOWPLOW_ENTITY],
    contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_error_1=[_SNOWPLOW_ENTITY],
    contexts_com_snowplowanalytics_snowplow_ecommerce_refund_1=[_SNOWPLOW_ENTITY],
    contexts_com_snowplowanalytics_snowplow_ecommerce_product_1=[_SNOWPLOW_ENTITY],
    contexts_com_snowplowanalytics_snowplow_client_session_1=[_SNOWPLOW_ENTITY],
    contexts_com_snowplowanalytics_snowplow_web_page_1=[_SNOWPLOW_ENTITY],
)

_SEGMENT = fields(
    "type event name messageId anonymousId userId previousId email timestamp originalTimestamp receivedAt sentAt",
    traits=JSON,
    context=fields(
        "userAgent locale sessionId",
        traits=JSON,
        page=fields("url path referrer"),
        campaign=fields("name source medium"),
        location=fields("country region city"),
        app=fields("name"),
        os=fields("name"),
    ),
    properties=fields(
        "url path referrer query order_id orderId revenue subtotal total value tax shipping discount currency",
        products=[fields("product_id productId id sku name category price quantity")],
    ),
    properties_=JSON,
)

_XCONNECT_LINK = fields("Id @odata.id")
_XCONNECT = fields(
    "Id StartDateTime ChannelId CampaignId UserAgent",
    Contact=_XCONNECT_LINK,
    DeviceProfile=_XCONNECT_LINK,
    WebVisit=fields("SiteName Referrer Language", Browser=fields("BrowserMajorName"), OperatingSystem=fields("Name")),
    IpInfo=fields("Country Region City"),
    Events=[
        fields(
            "@odata.type Id DefinitionId Timestamp Duration EngagementValue ItemId Url ItemLanguage Keywords Data "
            "CampaignDefinitionId MonetaryValue CurrencyCode Combination IsSuspended",
            CustomValues=[fields("Key Value")],
        )
    ],
)

_CDP_PERSON = fields("email", identifiers=[fields("provider id")])
_CDP_ORDER = fields(
    "referenceId orderedAt status currencyCode price channel pointOfSale",
    contact=_CDP_PERSON,
    orderItems=[fields("referenceId productId name quantity price currencyCode status orderedAt")],
)
_CDP_GUEST = fields("guestType firstName lastName firstSeen lastSeen country city", extensions=[JSON], **_CDP_PERSON)
_CDP_STREAM = fields(
    "type browser_id channel pos page language currency timestamp created_at firstname lastname product_name "
    "requested_at referrer reference_id status utm_source utm_medium utm_campaign",
    product=JSON,
    order=_CDP_ORDER,
    arbitraryData=fields(flowExecution=fields("flowRef flowVariantRef")),
    ext=JSON,
    **_CDP_PERSON,
)
_CDP_EXPORT = fields(
    "meta_ref meta_guest_ref meta_session_ref meta_order_ref meta_created_at meta_modified_at type core_channel "
    "core_currency_code core_language core_page core_point_of_sale core_reference_id core_ordered_at core_price "
    "core_status core_product_id core_name core_quantity flow_execution_flow_ref flow_execution_flow_variant_ref "
    # Footfall's own exports add these.
    "has_event_id visitor_id contact_id source_session_id session_number sequence name engagement_value monetary_value "
    "duration_seconds referrer referring_site channel campaign traffic_source traffic_medium country region city "
    "device browser os user_agent customer_group status variants revenue cost list_revenue is_counted line_count",
    bxt=fields("name firstName lastName email identifiers pointOfSale channel referenceId reference_id"),
    ext=JSON,
)

TRACKER_FORMATS = {
    "ga4": ReadyFormat(
        _GA4,
        "event_timestamp event_name event_params user_pseudo_id|user_id",
        helpers=("tracker_sales", "ga4_records", "ga4_sales"),
    ),
    "snowplow": ReadyFormat(
        _SNOWPLOW,
        "event_id derived_tstamp|collector_tstamp event|event_name domain_userid|network_userid|user_id",
        Framing(unwritten_header=_SNOWPLOW_HEADER),
        helpers=("tracker_sales", "snowplow_records", "snowplow_attributes"),
        gathered={"contexts_and_events": "unstruct_event_|contexts_(?!com_snowplowanalytics|com_iab|nl_basjes)"},
    ),
    "segment": ReadyFormat(
        _SEGMENT,
        "type anonymousId|userId timestamp|originalTimestamp|receivedAt|sentAt|messageId",
        Framing(envelopes=("batch",)),
        helpers=("tracker_sales", "segment_records"),
    ),
    "xconnect": ReadyFormat(_XCONNECT, "Id StartDateTime|Events Contact|DeviceProfile", Framing(envelopes=("value",))),
    "cdp_batch": ReadyFormat(
        fields("ref schema mode", value=_CDP_GUEST | _CDP_ORDER),
        "schema mode value",
        is_in_utc=False,
        helpers=("cdp",),
    ),
    "cdp_stream": ReadyFormat(_CDP_STREAM, "type browser_id", is_in_utc=False, helpers=("cdp", "cdp_carts")),
    "cdp_export": ReadyFormat(_CDP_EXPORT, "meta_ref", helpers=("cdp", "cdp_export_context")),
}
