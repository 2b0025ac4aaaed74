"""A workspace may have an entity or a model of its own under a name that Footfall has taken since."""

OWN_SPEND = """
[entities.ad_spend]
key = ["spend_date", "ad"]
columns = { spend_date = "date", ad = "text", spend = "number" }
"""
SPEND = "spend_date,ad,campaign,spend\n2024-01-01,a,Spring,20\n2024-01-01,b,Spring,5\n"


def test_own_ad_spend_and_fct_orders_lose_nothing_and_can_give_way_to_footfalls(shop):
    shop.configure(OWN_SPEND)
    shop.ingest("ad_spend", SPEND)
    shop.add_model("fct_orders", "select 7 as mine")
    shop.add_model("spent", "select sum(spend) as spend from {{ source('collection', 'ad_spend') }}")
    assert "models/fct_orders.sql has the name of one of Footfall's tables. Rename it" in shop("run", code=3).text
    assert shop.value("from spent") == 25
    assert not shop.rows("from marketing_daily")

    (shop.project / "models/fct_orders.sql").rename(shop.project / "models/my_orders.sql")
    shop.configure("")
    shop("run")
    assert shop.value("from my_orders") == 7
    assert shop.rows("select channel, campaign, spend from marketing_daily where model = 'linear'") == [
        ("paid", "Spring", 25)
    ]
    shop.ingest("ad_spend", "spend_date,campaign,spend\n2024-01-01,SPRING,30\n")
    assert shop.collected("ad_spend", "spend") == [(30,)]


def test_own_spend_with_other_columns_stays_when_its_declaration_goes(shop):
    shop.configure('[entities.ad_spend]\ncolumns = { day = "date", cost = "number" }')
    shop.ingest("ad_spend", "day,cost\n2024-01-01,20\n")
    shop.configure("")
    assert "Put the declaration back" in shop.ingest("ad_spend", SPEND, code=1).text
    assert shop.collected("ad_spend", "cost") == [(20,)]
