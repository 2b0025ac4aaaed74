"""Any split and order of the same events, run piece by piece, equals one full build."""

import random
from collections import Counter, defaultdict
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

HOUR = timedelta(hours=1)


def random_events(chance):
    """Dense around midnights and a change of the clocks, with ties, copies, sent ids and runs that last for days."""
    events = []
    for visitor in range(14):
        moment = datetime(2024, 3, 28, tzinfo=UTC) + chance.randrange(72) * HOUR
        gaps = chance.choice([[0, 1, 29, 30, 31, 600], [25, 30], [0, 5, 240, 720, 1500]])
        session_ids = chance.choice([[None], [None], ["s"], ["s", "t", None]])
        for _ in range(chance.choice([3, 20, 90])):
            moment += timedelta(minutes=chance.choice(gaps))
            events.append({
                "event_id": f"e{len(events)}", "occurred_at": moment, "visitor_id": f"v{visitor}", "session_id": chance.choice(session_ids),
                "type": chance.choice(["page_view", "page_view", "goal"]), "page": chance.choice("abc"), "name": chance.choice("xy"),
                "country": chance.choice([None, None, "DE", "FR"]), "contact_id": chance.choice([None] * 9 + ["c1", "c2"]),
                "referrer": chance.choice([None, "https://t.co/", "https://www.bing.com/"]),
            })  # fmt: skip
    copies = [
        event
        | {"visitor_id": chance.choice(["v0", event["visitor_id"]])}
        | {"occurred_at": event["occurred_at"] + chance.choice([-23, -1, 20, 30]) * HOUR}
        for event in chance.sample(events, 15)
    ]
    return events + copies + chance.sample(events, 15)


def sessions_by_hand(events, zone):
    """The rules as the manual words them, event by event: (visitor, day, events) for each session."""
    times, streams = defaultdict(list), defaultdict(list)
    for event in sorted(events, key=lambda event: event["occurred_at"]):
        earlier_times = times[event["visitor_id"], event["event_id"]]
        if not any(event["occurred_at"] - earlier <= 24 * HOUR for earlier in earlier_times):
            streams[event["visitor_id"], event["session_id"]].append(event["occurred_at"])
        earlier_times.append(event["occurred_at"])

    def midnight(day):
        return datetime.combine(day, time(), zone).astimezone(UTC)

    sessions = []
    for (visitor, session_id), moments in streams.items():
        for previous, moment in zip([None, *moments], moments, strict=False):
            day = moment.astimezone(zone).date()
            crosses = previous and previous < midnight(day)
            if session_id:
                noon, noon_before = midnight(day) - 12 * HOUR, midnight(day - timedelta(days=1)) - 12 * HOUR
                goes_on = previous and (
                    not crosses or (previous >= noon and not any(noon_before <= each < noon for each in moments))
                )
            else:
                goes_on = (
                    previous
                    and moment - previous <= HOUR / 2
                    and not (crosses and sessions[-1][3] < midnight(day) - 12 * HOUR)
                )
            if goes_on:
                sessions[-1][2] += 1
            else:
                sessions.append([visitor, day, 1, moment])
    return Counter(tuple(session[:3]) for session in sessions)


@pytest.mark.parametrize(
    ("seed", "zone"), [(1, "UTC"), (2, "Europe/Berlin"), (3, "Pacific/Kiritimati"), (4, "America/Los_Angeles")]
)
def test_any_split_and_order_equals_one_full_build(shop, seed, zone):
    chance = random.Random(seed)
    events = random_events(chance)
    shop.configure(f'timezone = "{zone}"')
    whole = shop.beside("whole")
    whole.land("events", events)
    whole("run")
    assert Counter(whole.rows("select visitor_id, session_date, events from fct_sessions")) == sessions_by_hand(
        events, ZoneInfo(zone)
    )

    shop.configure(f'timezone = "{zone}"\n[processing]\ncursor_rows = {chance.choice([150, 400])}')
    # Pieces that are close in time touch few days, which shows a neighbour that was not built again.
    events.sort(key=lambda event: event["occurred_at"] + chance.choice([0] * 30 + [50]) * HOUR)
    cuts = sorted(chance.sample(range(1, len(events)), 5))
    pieces = [events[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    chance.shuffle(pieces)
    for number, piece in enumerate(pieces, start=1):
        shop.land("events", chance.sample(piece, len(piece)))
        shop.build_days() if number % 3 else shop("run")
    assert shop.tables() == whole.tables()
