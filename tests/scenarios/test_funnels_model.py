"""Funnels agree with a search through every possible chain, and with the yardstick."""

import json
import random
import subprocess
import sys
from collections import defaultdict
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from fnmatch import fnmatchcase
from itertools import combinations, pairwise, product
from statistics import median
from zoneinfo import ZoneInfo

import duckdb

from footfall.analysis.conditions import Condition
from footfall.analysis.funnels import Question
from footfall.analysis.reports import reading
from footfall.analysis.session_keys import spans
from footfall.settings.funnels import Funnel
from footfall.workspace import Workspace
from helpers import ROOT

ZONE = ZoneInfo("America/New_York")
FIRST_DAY = date(2026, 3, 6)
"""The clocks change two days later."""
STEPS = ("page:/a", "page:/b", "page:/*", "type:goal", "goal:x", "type:page_view", "page_view:x")
WITHIN = {"0s": 0, "10m": 600, "6h": 21_600, "1d": 86_400, "7d": 604_800}


def random_events(rng):
    """In each session's order. Those of one session often share a time, and a person's sessions can overlap."""
    for person in range(60):
        is_known = person % 2
        for session in range(rng.randint(1, 4)):
            at = datetime(2026, 3, 6, tzinfo=UTC) + timedelta(minutes=10 * rng.randrange(500), seconds=session)
            channel, device = rng.choice(["paid", "email"]), rng.randrange(2) * is_known
            for sequence in range(rng.randint(1, 5)):
                at += timedelta(minutes=rng.choice([0, 0, 5, 10, 25]))
                yield {
                    "occurred_at": at,
                    "visitor_id": f"v{person}-{device}",
                    "contact_id": f"c{person}" if is_known else None,
                    "session_id": f"s{person}-{session}",
                    "sequence": sequence,
                    "type": rng.choice(["page_view", "page_view", "goal"]),
                    "page": rng.choice(["/a", "/b"]),
                    "name": rng.choice(["x", "y", None]),
                    "channel": channel,
                }


def matches(step, event):
    kind, _, value = step.partition(":")
    if kind == "page":
        return event["type"] == "page_view" and fnmatchcase(event["page"], value)
    return event["type"] == value if kind == "type" else (event["type"], event["name"]) == (kind, value)


def best_chain(events, funnel, start, end):
    """The first of the longest. `combinations` gives them in the order of their events."""
    for length in range(len(funnel.steps), 0, -1):
        for chain in combinations(events, length):
            began = chain[0]["occurred_at"]
            if (
                all(map(matches, funnel.steps, chain))
                and (chain[-1]["occurred_at"] - began).total_seconds() <= WITHIN[funnel.within]
                and (start or date.min) <= began.astimezone(ZONE).date() < (end or date.max)
            ):
                return chain
    return ()


def expected(events, funnel, start, end):
    """For each channel and step, how many reach it and their median seconds from the step before."""
    entrants, waits = defaultdict(list), defaultdict(list)
    for event in sorted(events, key=lambda event: event["occurred_at"]):
        person = event["contact_id"] or event["visitor_id"]
        entrants[person if funnel.per == "person" else event["session_id"]].append(event)
    for own in entrants.values():
        chain = best_chain(own, funnel, start, end)
        for step, (before, event) in enumerate(pairwise(chain[:1] + chain), 1):
            waits[chain[0]["channel"], step].append((event["occurred_at"] - before["occurred_at"]).total_seconds())
    return {(channel, n): (len(each), median(each) if n > 1 else None) for (channel, n), each in waits.items()}


def figures(by_channel):
    return {(c, s.step): (s.reached, s.median_seconds) for c, steps in by_channel.items() for s in steps if s.reached}


def test_saved_and_unsaved_funnels_equal_a_search_of_all_chains(shop):
    rng = random.Random(18)
    events = list(random_events(rng))
    funnels = [
        Funnel(
            steps=rng.choices(STEPS, k=1 + n % 4), within=rng.choice([*WITHIN]), per=("person", "session")[n % 3 // 2]
        )
        for n in range(20)
    ]
    saved = funnels[:10]
    funnels += [Funnel(steps=pair) for pair in product(STEPS, repeat=2)]
    tables = [
        f"[funnels.f{n}]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in each) for n, each in enumerate(saved)
    ]
    shop.configure(f'timezone = "{ZONE}"\n' + "".join(tables))
    shop.ingest("events", rng.sample(events, len(events)))
    shop("run")
    with closing(Workspace(shop.root)) as workspace, reading(workspace) as reports:
        assert "session_in_day" in spans(reports, copy="session_people")[-1].key
        for funnel in funnels:
            start = FIRST_DAY + timedelta(days=rng.randrange(3))
            for dates in ((None, None), (start, start + timedelta(days=rng.randint(1, 2)))):
                right = expected(events, funnel, *dates)
                question = Question(reports, funnel, *dates, by="channel")
                assert bool(question.stored_as) == (funnel in saved)
                assert figures(question.counts().by_value) == right, (funnel, dates)
            paid = Question(reports, funnel, *dates, [Condition.parse("channel=paid")]).counts().total
            assert figures({"paid": paid}) == {key: each for key, each in right.items() if key[0] == "paid"}


def test_the_yardsticks_funnel_has_the_same_counts(shop, tmp_path):
    yardstick, made = [sys.executable, ROOT / "benchmarks/yardstick/yardstick.py"], tmp_path / "made"
    subprocess.run([*yardstick, "make", "shop", made, "--rows", "30000", "--days", "20"], check=True)
    subprocess.run([*yardstick, "run", "journeys", made, tmp_path / "right"], check=True, capture_output=True)
    steps = ["page:/p/1", "page:/p/2", "type:goal", "type:outcome"]
    shop.configure(f"[funnels.saved]\nsteps = {json.dumps(steps)}")
    shop("ingest", "events", made / "events")
    shop("run")
    right = duckdb.read_parquet(str(tmp_path / "right/funnel.parquet")).order("step").fetchall()
    assert len(right) == 4
    # Another spelling of the same limit is not the saved funnel.
    for arguments in (["saved"], [*steps, "--within", "168h"]):
        found = json.loads(shop("funnel", *arguments, "--format", "json").out)
        assert [(row["step"], row["reached"]) for row in found] == right
