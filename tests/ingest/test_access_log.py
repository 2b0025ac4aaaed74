"""The ready source for Apache's and nginx's logs."""

import gzip
from datetime import UTC, datetime

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def line(target="/", status=200, client="192.0.2.1", second=0, method="GET", referrer="-", agent=FIREFOX, end=""):
    time = f"[10/Nov/2026:10:00:{second:02} +0100]"
    return f'{client} - - {time} "{method} {target} HTTP/1.1" {status} 512 "{referrer}" "{agent}"{end}\n'


def test_only_successful_requests_for_pages_are_page_views(shop):
    pages = ["/", "/about/", "/index.php?file=a.css", "/people/ada.lovelace", "/health/diet"]
    assets = ["/site.css?v=2", "/LOGO.PNG", "/robots.txt", "/_next/image?url=a", "/terms.pdf"]
    probes = ["/wp-login.php", "/.git/config", "/healthz", "/api/cart", "http://other.example/"]
    log = "".join(map(line, [*pages, *assets, *probes])) + line("/cached", 304) + line("/old", 301) + line("/no", 404)
    log += line(method="HEAD") + line(method="POST") + '192.0.2.1 - - [10/Nov/2026:10:00:00 +0100] "-" 408 0 "-" "-"\n'
    said = shop.ingest("access_log", log).text
    assert shop.collected("events", "page") == [(page,) for page in sorted([*pages, "/cached"])]
    assert "6 loaded, 0 already known, 0 rejected" in said
    assert "15 requests for no page: 5 assets, 5 probes, 2 errors, 2 other methods than GET, 1 redirect." in said


def test_the_usual_variations_of_a_line_are_read(shop):
    log = [
        line("/ipv6", client="2001:db8::1"),
        "www.Shop.example:443 " + line("/host"),
        line("/trailing", end=' 0.012 "text/html" rt=3'),
        line("/apache", agent='Say \\"hi\\" \\\\', referrer="https://a.example/caf\\xc3\\xa9"),
        line("/nginx", agent="Say \\x22hi\\x22"),
        line("/user").replace(" - - ", " - Ada Sample "),
        line("/agentless", agent="-"),
        line("/common").partition(' "-"')[0] + "\r\n",
    ]
    shop.ingest("access_log", "".join(log))
    assert shop.collected("events", "page, site, referrer, user_agent[:8]") == [
        ("/agentless", None, None, "-"),
        ("/apache", None, "https://a.example/caf%c3%a9", 'Say "hi"'),
        ("/common", None, None, None),
        ("/host", "shop.example", None, "Mozilla/"),
        ("/ipv6", None, None, "Mozilla/"),
        ("/nginx", None, None, 'Say "hi"'),
        ("/trailing", None, None, "Mozilla/"),
        ("/user", None, None, "Mozilla/"),
    ]
    assert shop.collected("events", "distinct occurred_at") == [(datetime(2026, 11, 10, 9, tzinfo=UTC),)]


def test_a_visitor_is_an_address_with_a_browser_and_has_another_id_in_each_workspace(shop):
    first = line("/a") + line("/b", client="192.0.2.2") + line("/c", agent="Other")
    shop.ingest("access_log", first)
    shop.ingest("access_log", line("/proxied", client="10.0.0.1", end=' "192.0.2.1, 10.0.0.9"'))
    shop.ingest("access_log", "shop.example " + line("/later", end=' "-"'))
    visitors = dict(shop.collected("events", "page, visitor_id"))
    assert visitors["/a"] == visitors["/proxied"] == visitors["/later"]
    assert len(set(visitors.values())) == 3
    other = shop.beside("other")
    other.ingest("access_log", first)
    assert not set(visitors.values()) & {visitor for (visitor,) in other.collected("events", "visitor_id")}


def test_no_address_is_stored_even_from_a_broken_line(shop):
    log = [
        line("/?ip=192.0.2.1", referrer="https://a.example/?from=192.0.2.1"),
        line(client="192.0.2.2")[:-30] + "\n",
        line(client="2001:db8::7")[:60] + line(client="2001:db8:0:0:0:0:0:8"),
        line(client="dsl-7.isp.example", end=' "192.0.2.3"').replace("Nov", "Nix"),
        "192.0.2.4\n\n",
    ]
    assert "1 loaded, 0 already known, 4 rejected" in shop.ingest("access_log", "".join(log), code=3).text
    stored = str([shop.collected(table, "*") for table in ("events", "rejects")])
    assert '[10/Nov/2026:10:00:00 +0100] "GET /' in stored
    for trace in ("192.0.2", "db8", "dsl-7"):
        assert trace not in stored


def test_rotated_and_overlapping_logs_count_each_request_once(shop):
    monday = line("/a") * 2 + line("/b", second=1)
    shop.ingest("access_log", line("/a") * 2, name="logs/access.log")
    shop.file(gzip.compress(monday.encode()), "logs/access.log.2.gz")
    shop.file(line("/b", second=1) + line("/c", second=2), "logs/access.log.1")
    shop.file(line("/d", second=3), "logs/access.log")
    shop("ingest", "access_log", shop.inputs / "logs")
    assert shop.collected("events", "page") == [("/a",), ("/a",), ("/b",), ("/c",), ("/d",)]


def test_a_log_of_several_slices_loses_no_line(shop, monkeypatch):
    monkeypatch.setattr("footfall.ingest.ready.flat.SLICE_ROWS", 3)
    shop.ingest("access_log", "".join(line(f"/{number}", second=number) for number in range(8)))
    assert shop.collected("events", "page") == [(f"/{number}",) for number in range(8)]


def test_a_log_names_the_site_that_own_hosts_lacks(shop):
    log = line() + line("/site.css", referrer="https://www.shop.example/")
    assert "If shop.example is your site" in shop.ingest("access_log", log, "--dry-run").text
    shop.configure('own_hosts = ["shop.example"]')
    assert "own_hosts" not in shop.ingest("access_log", log, "--dry-run").text


def test_another_kind_of_file_is_refused(shop):
    refused = shop.ingest("access_log", "[Tue Nov 10 10:00:00 2026] [error] [client 192.0.2.1] Oh\n", code=None)
    assert refused.code
    assert "is not an access log" in refused.text
