"""Channels, page names and user agents with the real seeds and libraries. One workspace holds all the visits."""

import random
from urllib.parse import quote

import pytest

from helpers import Shop, json_lines, view
from trackers import at as moment
from trackers import ga4, segment, snowplow

LANDING = "https://shop.example/"
ARRIVALS = [
    # page, referrer, sent source and medium, channel
    ("", "https://www.google.co.uk/", "", "organic"),
    ("", "https://www.google.com.br./", "", "organic"),
    ("", "https://r.search.yahoo.co.jp/a", "", "organic"),
    ("", "android-app://com.google.android.googlequicksearchbox/https/www.google.com", "", "organic"),
    ("", "https://docs.google.com/", "", "referral"),
    ("", "https://finance.yahoo.com/", "", "referral"),
    ("", "https://blog.google/", "", "referral"),
    ("", "https://google.com.blog.example/", "", "referral"),
    ("", "https://notpaypal.com/", "", "referral"),
    ("", "https://mail.google.com/", "", "email"),
    ("", "https://webmail.provider.example/", "", "email"),
    ("", "android-app://com.google.android.gm", "", "email"),
    ("", "android-app://com.linkedin.android/", "", "social"),
    ("", "https://lm.facebook.com/", "", "social"),
    ("", "https://chatgpt.com/", "", "ai_assistant"),
    ("", "https://gemini.google.com/app", "", "ai_assistant"),
    ("?utm_source=chatgpt.com", "", "", "ai_assistant"),
    ("", "https://checkout.stripe.com/", "", "direct"),
    ("", "https://www.sandbox.paypal.com/", "", "direct"),
    ("", "https://accounts.google.com/", "", "direct"),
    ("", "https://pay.bank.example/", "", "direct"),
    ("", "https://login.microsoftonline.com/", "", "direct"),
    ("", "https://eu.own.example/", "", "direct"),
    ("", "http://www.shop.example:8080/", "", "direct"),
    ("", "-", "", "direct"),
    ("", "$direct", "", "direct"),
    ("", "", "paypal.com referral", "direct"),
    ("", "", "own.example referral", "direct"),
    ("", "", "shop.example referral", "direct"),
    ("", "", "$direct -", "direct"),
    ("", "", "(direct) (none)", "direct"),
    ("", "https://www.bing.com/", "own.example referral", "organic"),
    ("", "", "own.example email", "email"),
    ("", "", "own.example flyer", "other"),
    ("", "", "m.facebook.com referral", "social"),
    ("", "", "duckduckgo.com Referral", "organic"),
    ("", "https://mail.google.com/", "partner.example referral", "referral"),
    ("?gbraid=x", "", "google organic", "paid"),
    ("?MSCLKID=x", "https://www.bing.com/", "", "paid"),
    ("?gclid=x", "", "google shopping", "paid"),
    ("?gclid=x", "", "letter email", "email"),
    ("?gclid=", "https://www.google.com/", "", "organic"),
    ("?fbclid=x", "", "", "social"),
    ("?utm_source=shop&utm_medium=sms", "", "", "messaging"),
    ("?utm_medium=Web+Push", "", "", "messaging"),
    ("?utm_source=facebook&utm_medium=social-paid", "", "", "paid"),
    ("?mtm_source=letter&mtm_medium=email", "", "", "email"),
    ("#/sale?pk_source=letter&pk_medium=cpc", "", "", "paid"),
]
PAGES = {
    "https://shop.example/about": [
        "http://www.SHOP.example/about/",
        "https://www.shop.example/about",
        "HTTPS://me:secret@shop.example.:443/about#team",
        "//shop.example:80/%61bout//",
        "shop.example/about",
        "https://shop.example/about/?hsa_acc=11&pk_campaign=x&amp;utm_source=y&Email=a%40b.org&access_token=t&ref.id=1",
        "https://shop.example/about;jsessionid=1A#/access_token=t&state=1",
        "https://shop.example/about/#!/",
    ],
    "https://shop.example/": ["https://shop.example", "www.shop.example", "http://shop.example?gclid=1#/"],
    "https://shop.example:8080/About": ["http://shop.example:8080/About/"],
    "/": ["/?utm_source=x", "/#top"],
    "/café au lait": ["/caf%C3%A9%20au%20lait/", "/caf%c3%a9 au lait#menu"],
    "/caf%E9/é/100%": ["/caf%e9/%C3%A9/100%25"],
    "/a%2Fb%3Fc%23d&e%2541%00": ["/a%2fb%3fc%23d%26e%2541%00"],
    "/find?q=salt+%26+pepper%2B&next=/a?b&refxid=1": ["/find/?q=salt%20%26+pepper%2b&&next=%2Fa%3Fb&refxid=1"],
    "https://shop.example/#/cart": ["https://shop.example#/cart/", "https://shop.example/?gclid=1#/cart?token=t#top"],
    "/app#!/pay?step=2": ["/app/#!/pay/?step=2&utm_medium=email"],
    "/off/(email)/now": [
        "/off/pat.doe@example.org/now",
        "/off/Pat.O'Doe%2Bshop%40mail.example.co.uk/now",
        "/off/pat%252Edoe%252540example%252Eorg/now",
        "/off/%70%61%74%40%31%36%33%2E%63%6F%6D/now",
        "/off/j%C3%BCrgen@b%C3%BCcher.example/now",
    ],
    "/off?to=(email),(email)#/me/(email)": ["/off?to=pat%40example.org%2Csam@example.org#/me/pat@example.org"],
    "/img/logo@2x.png": ["/img/logo%402x.png"],
    "/npm/chart@4.1.0/@pat.doe/map/@52.1,4.3": [],
    "index.php/About": [],
    "Home screen": [],
}
ANDROID = "Mozilla/5.0 (Linux; Android 15; {}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 {}Safari/537.36"
PEOPLE = {
    ANDROID.format("RMX6688 Build/AP3A.240617.008", "Mobile "): ("mobile", "Chrome", "Android"),
    ANDROID.format("K", ""): ("tablet", "Chrome", "Android"),
    "Dalvik/2.1.0 (Linux; U; Android 14; Pixel 8 Build/AP2A.240805.005)": ("mobile", "Android", "Android"),
    "Dalvik/2.1.0 (Linux; U; Android 13; SM-X700 Build/TP1A.220624.014)": ("tablet", "Android", "Android"),
    "Shop/3.1 (Android 14; Pixel 8) okhttp/4.12.0": ("mobile", "okhttp", "Android"),
    "okhttp/4.12.0": ("mobile", "okhttp", None),
    "Shop/31 CFNetwork/1410.0.3 Darwin/22.6.0": ("mobile", "Shop", "iOS"),
    "Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0": ("desktop", "Firefox", "Linux"),
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15":
        ("desktop", "Safari", "macOS"),
    ANDROID.format("HTC Butterfly s Build/KOT49H", "Mobile "): ("mobile", "Chrome", "Android"),
    "Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 (KHTML, like Gecko) Notion/4.2.0 Chrome/130.0.0.0 Electron/33.2.0 Safari/537.36":
        ("desktop", "Electron", "Windows"),
    "(" * 50_000: (None, None, None),
}  # fmt: skip
BOTS = [
    "Tiny Tiny RSS/1.11 (http://tt-rss.org/)",
    "Feedly/1.0",
    "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Claude-User/1.0)",
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/130.0.0.0 Safari/537.36",
    ANDROID.format("Nexus 5X", "Mobile ") + " (compatible; Googlebot/2.1)",
    ANDROID.format("Nexus 5X", "Mobile ") + " (compatible; Unlisted-Assistant/1.0)",
    "kube-probe/1.31",
    "rest-client/2.1.0 (linux x86_64) ruby/3.3.0",
    "python-requests/2.32.3",
    "Java/21.0.2",
    "curl/8.5.0",
    "-",
]


def scrambled_urls():
    pieces = [*"/?#&=%@.:+ !aé", "%25", "%2F", "%26", "%40", "%C3", "%A9", "%20", "41", "www.", "b.org", "utm_id="]
    chance = random.Random(1)
    starts = ["/x", "http://www.shop.example/", "https://shop.example/"]
    return [chance.choice(starts) + "".join(chance.choices(pieces, k=chance.randrange(9))) + "z" for _ in range(400)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    at, later = "2024-03-01 10:00", "2024-03-01 10:05"
    events = [view(at, f"spelling {url}", page=url) for name, urls in PAGES.items() for url in (name, *urls)]
    events += [view(at, f"agent {number}", user_agent=agent) for number, agent in enumerate([*PEOPLE, *BOTS])]
    events += [view(at, f"scrambled {number}", page=url) for number, url in enumerate(scrambled_urls())]
    for number, (query, referrer, tags, _) in enumerate(ARRIVALS):
        source, _, medium = tags.partition(" ")
        sent = {"page": LANDING + query, "referrer": referrer, "utm_source": source, "utm_medium": medium}
        events.append(view(at, f"arrival {number}", **sent))
    events += [
        view(at, "late tags"),
        view(later, "late tags", page="/?utm_campaign=sale&gclid=1", referrer="https://t.co/", utm_medium="email"),
        view("2024-03-01 09:00", "second visit", referrer="https://t.co/"),
        view(at, "second visit", type="session_start"),
        view(later, "second visit", page="/?mtm_campaign=spring", referrer="https://www.bing.com/"),
        view("2024-02-29 23:59", "over midnight", type="session_start"),
        view("2024-03-01 00:01", "over midnight", referrer="https://www.bing.com/"),
        view("2024-02-29 23:59", "late over midnight"),
        view("2024-03-01 00:01", "late over midnight", referrer="https://www.bing.com/"),
        view(at, "second tags", type="session_start", utm_source="own.example", utm_medium="referral"),
        view(later, "second tags", utm_source="letter", utm_medium="email"),
        view(at, "tied"),
        view(at, "tied", type="campaign_seen", utm_medium="sms"),
        view(at, "numbered", sequence=1),
        view(at, "numbered", sequence=2, referrer="https://t.co/"),
        view(at, "own site", site="www.Store.example", referrer="https://store.example/a"),
        view(at, "own bare host", page="store.example/b", referrer="https://store.example/a"),
        view(at, "addressed", page="/?utm_source=pat%40b.org", referrer="https://b.example/u/" + quote("pat@b.org")),
    ]
    settings = 'own_hosts = ["own.example"]\n[traffic]\ntracking_parameters = ["Ref.id"]'
    with Shop(tmp_path_factory.mktemp("origins") / "site", settings) as shop:
        shop.ingest("events", events)
        shop("run")
        yield shop


pytestmark = pytest.mark.xdist_group("origins")


def test_an_arrival_gets_its_channel(site):
    channels = dict(site.rows("select visitor_id, channel from fct_sessions"))
    assert [(*case[:3], channels[f"arrival {number}"]) for number, case in enumerate(ARRIVALS)] == ARRIVALS
    direct = "select distinct referring_site, traffic_source from fct_sessions where channel = 'direct' order by all"
    assert site.rows(direct) == [(None, "(direct)"), (None, None)]


def test_only_the_first_view_and_the_events_before_it_earn_the_visit(site):
    assert site.rows(
        """select visitor_id, channel, campaign, referring_site, utm_medium from fct_sessions
        where visitor_id similar to 'late.*|second.*|over.*|tied|numbered' order by visitor_id, started_at"""
    ) == [
        ("late over midnight", "direct", None, None, None),
        ("late tags", "direct", None, None, "email"),
        ("numbered", "direct", None, None, None),
        ("over midnight", "organic", None, "bing.com", None),
        ("second tags", "email", None, None, "referral"),
        ("second visit", "social", None, "t.co", None),
        ("second visit", "organic", "spring", "bing.com", None),
        ("tied", "messaging", None, None, "sms"),
    ]


def test_a_site_does_not_refer_to_itself(site):
    assert site.rows("select channel from fct_sessions where visitor_id like 'own %'") == [("direct",)] * 2


def test_every_tracker_gives_an_arrival_the_same_channel(shop):
    """Each arrival is followed by a page that would earn the visit. In the log, another shares its second."""
    arrivals = [(query, referrer, channel) for query, referrer, tags, channel in ARRIVALS if not tags]
    sent = {name: [] for name in ("ga4", "snowplow", "segment", "cdp_stream")}
    log = []
    for number, (query, came_from, _) in enumerate(arrivals):
        for step, (page, referrer) in enumerate([(query, came_from), ("?utm_medium=affiliate", "https://t.co/")]):
            second, url = 2 * number + step, LANDING + page
            sent["ga4"].append(ga4("page_view", second, f"g{number}", page_location=url, page_referrer=referrer))
            sent["snowplow"].append(
                snowplow("page_view", second, domain_userid=f"s{number}", page_url=url, page_referrer=referrer)
            )
            sent["segment"].append(
                segment("page", second, anonymousId=f"t{number}", properties={"url": url, "referrer": referrer})
            )
            sent["cdp_stream"].append(
                {"type": "VIEW", "browser_id": f"c{number}", "pos": "shop.example", "page": f"/{page}"}
                | {"referrer": referrer, "requested_at": moment(second)}
            )
            line = f'shop.example 192.0.2.{number} - - [{moment(second)}] "GET /{{}} HTTP/1.1" 200 1 "{{}}" "Firefox"'
            log += [line.format(page, referrer), line.format(f"prefetched/{number}", LANDING)]
    shop.configure('own_hosts = ["own.example"]')
    shop.ingest("access_log", "\n".join(log) + "\n", name="access.log")
    for source, records in sent.items():
        shop.ingest(source, json_lines(*records), name=f"{source}.jsonl")
    shop.build_days()
    found = shop.rows(
        "select count(*), list(distinct channel) from fct_sessions group by started_at order by started_at"
    )
    assert list(zip(arrivals, found, strict=True)) == [(each, (5, [each[2]])) for each in arrivals]


def test_a_page_has_one_name_in_all_its_spellings(site):
    names = site.rows("select visitor_id[10:], entry_page from fct_sessions where visitor_id like 'spelling %'")
    assert dict(names) == {url: name for name, urls in PAGES.items() for url in (name, *urls)}


def test_apps_are_people_and_programs_are_bots(site):
    people = site.rows("select user_agent, (device, browser, os) from fct_sessions where user_agent is not null")
    assert dict(people) == PEOPLE
    assert site.rows("select user_agent from bot_sessions order by 1") == [(agent,) for agent in sorted(BOTS)]


def test_an_export_holds_no_address_and_gives_the_same_pages_and_channels_when_read_back(site):
    site("export", "--date", "2024-03-03")
    exported = f"read_parquet({[str(p) for p in site.root.glob('exports/**/events/*/*.parquet')]}) where visitor_id = 'addressed'"
    assert site.rows(f"select referrer from {exported}") == [("https://b.example/u/(email)",)]
    assert site.value("select traffic_source from fct_sessions where visitor_id = 'addressed'") == "(email)"
    copy = site.beside("copy")
    copy("ingest", "cdp_export", site.root / "exports")
    copy.build_days()
    sessions = "select visitor_id, entry_page, channel, referring_site, traffic_source, traffic_medium, campaign, device from fct_sessions order by all"
    assert copy.rows(sessions) == site.rows(sessions)


def test_rows_added_to_the_seeds_reach_history_through_a_rebuild(shop):
    shop("init", "--dbt")
    shop.ingest(
        "events",
        [
            view("2024-03-01", "a", page="/?partner_click=1"),
            view("2024-03-01", "b", referrer="https://m.youtube.com/"),
            view("2024-03-01", "c", referrer="https://secure.bank.example/"),
            view("2024-03-01", "d", page="/?utm_medium=QR-code"),
        ],
    )
    shop("run")
    visits = "select entry_page, channel from fct_sessions order by visitor_id"
    assert shop.rows(visits) == [("/?partner_click=1", "direct"), ("/", "social"), ("/", "referral"), ("/", "other")]
    additions = {
        "origins": "youtube.*,video\nBank.example,none\n",
        "mediums": "qr*,print\n",
        "url_parameters": "partner_*,paid_click,\nit's (,tracking,\n",
    }
    for seed, rows in additions.items():
        with (shop.project / f"seeds/{seed}.csv").open("a") as file:
            file.write(rows)
    shop("rebuild")
    shop("switch")
    assert shop.rows(visits) == [("/", "paid"), ("/", "video"), ("/", "direct"), ("/", "print")]

    with (shop.project / "seeds/url_parameters.csv").open("a") as file:
        file.write("ad_id,payed_click,\n")
    shop.ingest("events", [view("2024-03-05")])
    result = shop("run", code=None)
    assert result.code in (1, 3)
    assert "traffic_seed_rows_have_a_channel_or_a_known_kind" in result.err


def test_no_visit_to_the_ga4_shop_is_a_referral_from_itself(shop, shared):
    shop.configure('own_hosts = ["googlemerchandisestore.com"]')
    shop("ingest", "ga4", shared / "data/ga4")
    shop.build_days()
    own = "contains(concat(traffic_source, referring_site), 'googlemerchandisestore')"
    assert shop.value(f"select count(*) from fct_sessions where {own}") == 0
    assert shop.value("select count(*) from fct_sessions where channel = 'referral' and traffic_source is null") <= 1
    facebook = "select distinct channel from fct_sessions where traffic_source like '%.facebook.com'"
    assert shop.rows(facebook) == [("social",)]
    totals = (
        "select sum(page_views), sum(monetary_value), count(distinct (visitor_id, source_session_id)) from fct_sessions"
    )
    assert shop.rows(totals) == [(7498, 41_529 - 296, 20_705)]
