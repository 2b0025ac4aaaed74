"""Gives the models `read_user_agent(text)`: what ua-parser and crawler-user-agents know of an agent."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import duckdb

from footfall.storage.engine import Connection

if TYPE_CHECKING:
    from ua_parser.regex import Resolver

_LONGEST_READ = 1000
"""Real agents are far shorter. This bounds the time that one takes, and the size of the cache."""
_MODEL = re.compile(r"(?<=;)[^;()]* (?i:Build)/[\w.]+")
"""An Android device's model and build. The list of crawlers has names that phones have too, such as `Butterfly`."""
_FIELDS = ("browser", "os", "device", "crawler")


def define_user_agent_reader(db: Connection) -> None:
    text = duckdb.sqltype("varchar")
    answer = duckdb.struct_type(dict.fromkeys(_FIELDS, text))
    db.create_function("read_user_agent", lambda agent: _read(agent[:_LONGEST_READ]), [text], answer)


@lru_cache(maxsize=100_000)
def _read(agent: str) -> tuple[str | None, ...]:
    """The family of each of the fields, or None. That of `crawler` is the list's kind, such as `feed-reader`."""
    clients, crawlers = _resolvers()
    # A resolver's own answer has versions, brands and models, and takes longer to put together than to find.
    found = (
        clients.ua.extract(agent),
        clients.os.extract(agent),
        clients.de.extract(agent),
        crawlers.ua.extract(_MODEL.sub("", agent)),
    )
    return tuple(each.family if each else None for each in found)


@cache
def _resolvers() -> tuple["Resolver", "Resolver"]:
    from crawleruseragents import CRAWLER_USER_AGENTS_DATA  # type: ignore[import-untyped]
    from ua_parser import load_lazy_builtins
    from ua_parser.lazy import UserAgentMatcher
    from ua_parser.regex import Resolver

    # The list's own `is_crawler` tries every pattern in turn, where ua-parser's backend picks the few that can match.
    kinds = [(crawler["pattern"], min(crawler.get("tags") or ["crawler"])) for crawler in CRAWLER_USER_AGENTS_DATA]
    # The first match wins, and a crawler may also name the library that it is built on.
    kinds.sort(key=lambda each: each[1] == "http-library")
    crawlers = Resolver(([UserAgentMatcher(pattern, kind) for pattern, kind in kinds], [], []))
    return Resolver(load_lazy_builtins()), crawlers
