"""Ad spend: what replaces what, and the reports of Google Ads and Meta as they are downloaded."""

from datetime import date
from decimal import Decimal

import pytest

GOOGLE = """Campaign report
"March 2, 2026 - March 3, 2026"
Day\tCampaign status\tCampaign\tDevice\tCurrency code\tCost\tImpr.\tClicks\tCTR\tAvg. CPC
2026-03-02\tEnabled\tBrand\tComputers\tEUR\t"1,200.50"\t"12,400"\t310\t2.50%\t3.87
2026-03-02\tEnabled\tBrand\tMobile phones\tEUR\t99.50\t900\t45\t5.00%\t2.21
2026-03-03\tEnabled\tBrand\tComputers\tEUR\t80.00\t700\t40\t5.71%\t2.00
2026-03-03\tPaused\tSpring\tComputers\tEUR\t0.00\t0\t0\t --\t --
 --\tTotal: Filtered campaigns\t --\t --\tEUR\t"1,380.00"\t"14,000"\t395\t2.82%\t3.49
2026-03-02\tTotal: Account\t --\tComputers\tEUR\t"1,450.00"\t"15,000"\t400\t2.67%\t3.63
2026-03-03\tTotal: Account\t\t --\tEUR\t80.00\t700\t40\t5.71%\t2.00
"""
META_HEADER = "Reporting starts,Reporting ends,Campaign name,Ad set name,Amount spent (ZAR),Impressions,Link clicks\n"
META = META_HEADER + (
    "2026-03-02,2026-03-03,,,75,1500,12\n"
    "2026-03-02,2026-03-02,brand,Young,25,500,\n"
    "2026-03-02,2026-03-02,brand,Old,25,500,7\n"
    "2026-03-03,2026-03-03,brand,Old,25,500,5\n"
    "2026-03-03,2026-03-03,Paused,Old,,,\n"
)
MARCH_2, MARCH_3 = date(2026, 3, 2), date(2026, 3, 3)


def spend(shop, by="spend_date, source, lower(campaign)"):
    return shop.collected("ad_spend", f"distinct {by}, sum(spend) over (partition by {by})")


def suggested(shop, content, name, code=0):
    return shop("source", "suggest", shop.file(content), "--name", name, code=code).out


def test_both_platforms_reports_load_as_suggested_and_keep_their_own_spend(shop):
    google = GOOGLE.replace("\n", "\r\n").encode("utf-16")
    shop.configure(suggested(shop, google, "ads") + suggested(shop, META, "social"))
    said = shop.ingest("ads", google).out
    assert "4 loaded, 0 already known, 0 rejected" in said
    assert "Passed over 3 rows of totals" in said
    assert "3 loaded, 0 already known, 0 rejected" in shop.ingest("social", META).out
    assert spend(shop, "spend_date, source, channel, campaign, currency") == [
        (MARCH_2, "google", "paid", "Brand", "EUR", 1300),
        (MARCH_2, "meta", "paid", "brand", "ZAR", 50),
        (MARCH_3, "google", "paid", "Brand", "EUR", 80),
        (MARCH_3, "google", "paid", "Spring", "EUR", 0),
        (MARCH_3, "meta", "paid", "brand", "ZAR", 25),
    ]
    assert shop.collected("ad_spend", "sum(impressions), sum(clicks)") == [(14_000 + 1_500, 395 + 12)]

    # In a report of one day, the summary row has that day too.
    one_day = META_HEADER + "2026-03-03,2026-03-03,,,26.5,510,5\n2026-03-03,2026-03-03,brand,Old,26.5,510,5\n"
    assert "1 replaced" in shop.ingest("social", one_day).out
    assert spend(shop, "source") == [("google", 1380), ("meta", Decimal("76.5"))]

    refused = shop.ingest("social", META_HEADER + "2026-03-01,2026-03-07,brand,Old,70,900,9\n", code=None)
    assert refused.code
    assert "line 2 covers 2026-03-01 to 2026-03-07" in refused.text
    odd_summary = shop.ingest("social", one_day.replace(",,,26.5", ",,,30"), code=None)
    assert "1 rejected" in odd_summary.text
    assert spend(shop, "source") == [("google", 1380), ("meta", Decimal("76.5"))]


@pytest.mark.parametrize(
    ("report", "said"),
    [
        (META_HEADER + "2026-03-01,2026-03-07,brand,Old,70,900,9\n", "covers 2026-03-01 to 2026-03-07"),
        ("Week,Campaign,Currency code,Cost,Impr.\n2026-03-02,Brand,EUR,70.00,900\n", 'by "Week"'),
    ],
)
def test_a_report_that_is_not_by_day_is_left_open(shop, report, said):
    assert said in suggested(shop, report, "ads", code=3)


def test_beside_a_column_for_the_day_metas_period_is_that_of_the_report(shop):
    report = (
        "Campaign name,Ad set name,Day,Platform,Amount spent (USD),Reporting starts,Reporting ends\n"
        ",,,,30,2026-03-01,2026-03-07\n"
        "brand,All,2026-03-02,All,30,2026-03-01,2026-03-07\n"
        "brand,Old,2026-03-02,facebook,10,2026-03-01,2026-03-07\n"
        "brand,Old,2026-03-02,instagram,20,2026-03-01,2026-03-07\n"
    )
    shop.configure(suggested(shop, report, "social"))
    shop.ingest("social", report)
    assert spend(shop) == [(MARCH_2, "meta", "brand", 30)]


def test_a_later_file_replaces_all_the_rows_of_a_day_and_campaign_and_can_be_taken_back(shop):
    parts = "spend_date,campaign,ad_group,spend,clicks\n2026-03-02,Spring,a,10,1\n2026-03-02,Spring,b,10,1\n"
    # The spend without a campaign equals the rest by chance.
    shop.ingest("ad_spend", parts + "2026-03-02,Spring,b,10,1\n2026-03-02,,,30,\n")
    assert spend(shop) == [(MARCH_2, None, "spring", 20), (MARCH_2, None, None, 30)]

    later = shop.file("spend_date,channel,campaign,spend\n2026-03-02,Paid,SPRING,21\n2026-03-02,social,Spring,4\n")
    shop("ingest", "ad_spend", later)
    assert shop.collected("ad_spend", "spend, clicks, ad_group") == [
        (4, None, None),
        (21, None, None),
        (30, None, None),
    ]
    shop("ingest", "ad_spend", later, "--undo")
    assert spend(shop) == [(MARCH_2, None, "spring", 20), (MARCH_2, None, None, 30)]


def test_rows_that_nothing_tells_apart_may_be_parts_or_corrections(shop):
    refused = shop.ingest("ad_spend", "spend_date,campaign,spend\n2026-03-02,a,10\n2026-03-02,a,12\n", code=None)
    assert refused.code
    assert "lines 2 and 3 the same day and campaign" in refused.text
    stamped = "spend_date,campaign,spend,updated_at\n2026-03-02,a,12,2026-03-04\n2026-03-02,a,10,2026-03-03\n"
    shop.ingest("ad_spend", stamped)
    assert spend(shop) == [(MARCH_2, None, "a", 12)]


def test_a_mapped_row_that_may_be_a_summary_or_spend_of_its_own_is_rejected(shop):
    shop.configure('[sources.sheet]\nentity = "ad_spend"\ncolumns = { spend_date = "date", spend = "cost" }\n')
    rows = "date,campaign,cost\n2026-03-02,a,10\n2026-03-02,b,15\n2026-03-02,,25\n"
    assert "2 loaded, 0 already known, 1 rejected" in shop.ingest("sheet", rows, code=None).text


def test_sources_that_name_no_platform_do_not_replace_each_other(shop):
    shop.configure('[sources.bing]\nentity = "ad_spend"\n[sources.tiktok]\nentity = "ad_spend"\n')
    shop.ingest("bing", "spend_date,campaign,spend\n2026-03-02,a,10\n")
    shop.ingest("tiktok", "spend_date,campaign,spend\n2026-03-02,a,12\n")
    assert spend(shop) == [(MARCH_2, "bing", "a", 10), (MARCH_2, "tiktok", "a", 12)]
