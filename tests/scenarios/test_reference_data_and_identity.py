from helpers import view


def test_a_change_to_reference_data_queues_just_the_days_that_it_affects(shop):
    shop.configure('currency = "EUR"')
    shop.ingest("exchange_rates", "valid_from,currency,rate\n2024-01-01,USD,0.5\n2024-05-01,USD,0.6\n")
    shop.ingest("events", [
        view("2024-01-10 10:00", type="goal", name="Signup"), view("2024-01-20 10:00", type="goal", name="Signup", engagement_value=1),
        view("2024-02-10 10:00", page="/?utm_campaign=spring"), view("2024-03-10 10:00", referrer="https://www.partner.example/a"),
        view("2024-03-20 10:00", referrer="https://partner.example", channel="sent"), view("2024-04-10 10:00", monetary_value=10, currency="USD"),
        view("2024-05-10 10:00", monetary_value=10, currency="USD"), view("2024-06-10 10:00", channel="{AB-1}"),
    ])  # fmt: skip
    shop("run")
    changes = [
        ("goals", "name,engagement_value\nSignup,7\nUnused,1\n", "2024-01-10", "engagement_value", 7),
        ("campaigns", "campaign,campaign_group\nspring,Seasons\n", "2024-02-10", "campaign_group", "Seasons"),
        ("channel_rules", "referring_site,channel\npartner.example,partners\n", "2024-03-10", "channel", "partners"),
        (
            "exchange_rates",
            "valid_from,currency,rate\n2024-01-01,USD,0.9\n2024-05-01,USD,0.6\n",
            "2024-04-10",
            "monetary_value",
            9,
        ),
        ("labels", "id,label\nab-1,Print\n", "2024-06-10", "channel", "Print"),
    ]
    for entity, content, day, column, expected in changes:
        shop.ingest(entity, content)
        assert [item["key"] for item in shop.pool() if item["kind"] == "day"] == [day]
        shop.build_days()
        assert shop.value(f"select {column} from fct_sessions where session_date = '{day}'") == expected


def test_profiles_follow_links_and_merges_that_come_late(shop):
    profiles = "select contact_id, visits, engagement_value, revenue, first_seen_at::date::varchar from contact_profiles order by all"
    shop.ingest(
        "events",
        [
            view("2024-01-01 10:00", "phone", engagement_value=1),
            view("2024-02-01 10:00", "laptop", contact_id="b", engagement_value=2),
        ],
    )
    shop.ingest(
        "order_items",
        "ordered_at,customer_id,email,revenue\n2024-02-01,a,,10\n2024-02-01,b,,20\n2024-02-02,,C@example.com,40\n",
    )
    shop.ingest("contacts", "contact_id,email\nc,c@example.com\n")
    shop("run")
    assert shop.rows(profiles) == [("a", 0, 0, 10, None), ("b", 1, 2, 20, "2024-02-01"), ("c", 0, 0, 40, None)]

    shop.ingest("events", [view("2024-03-01 10:00", "phone", type="identify", email="c@example.com")])
    shop.ingest("contacts", "contact_id,merged_into\na,b\nb,c\n")
    shop("run")
    assert shop.rows(profiles) == [("c", 3, 3, 70, "2024-01-01")]
    assert shop.rows("select customer_id, revenue from customer_insights") == [("c", 70)]

    shop.ingest("contacts", "contact_id,merged_into\nc,a\n")
    shop("run")
    assert shop.rows(profiles) == [("a", 3, 3, 70, "2024-01-01")]
