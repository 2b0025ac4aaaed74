"""Maps the report of an ad platform."""

from footfall.entities import ORDER_ITEMS, heading_key
from footfall.ingest.suggesting.guess import Guess, quoted
from footfall.ingest.suggesting.headings import currency_in, rank
from footfall.ingest.suggesting.sample import Sample
from footfall.storage import sql

_METAS_STARTS = ("reportingstarts", "datestart", "berichtsstart")
_GOOGLES_HEADINGS = {"currency code", "impr.", "avg. cpc", "conv. value", "währungscode"}
_OF_SALES = ("order_id", "customer_id", "product_id", "product_name", "quantity")
_PERIODS = ("week", "month", "quarter", "year")


def is_spend_report(guess: Guess, sample: Sample) -> bool:
    """Sales have a date, a cost and a channel too."""
    if not guess.columns.keys().isdisjoint({"clicks", "impressions"}):
        return not guess.columns.keys().isdisjoint({"spend", "campaign"})
    is_of_sales = any(rank(each, ORDER_ITEMS.name, name) is not None for each in sample.profiles for name in _OF_SALES)
    return "spend" in guess.columns and not is_of_sales


def settle_spend(guess: Guess, sample: Sample) -> None:
    _settle_day(guess, sample)
    _settle_source(guess, sample)
    spend = guess.heading("spend")
    if spend and (currency := currency_in(spend, may_be_any=True)):
        guess.compute("currency", spend, sql.text(currency))
    campaigns = [heading for heading in sample.profiles if "campaign" in heading.lower()]
    if "campaign" not in guess.columns:
        advice = f"If {quoted(campaigns[0])} is what your links' utm_campaign holds, map it." if campaigns else ""
        guess.notes.append(f"No heading names the campaign, so the spend counts for its channel only. {advice}")


def _settle_day(guess: Guess, sample: Sample) -> None:
    if not (day := guess.heading("spend_date")):
        periods = [heading for heading in sample.profiles if heading_key(heading) in _PERIODS]
        rows = f"by {quoted(periods[0])}" if periods else "for the whole period"
        guess.open_points.append(f"If the report's rows are {rows}, download it again, broken down by day.")
    elif heading_key(day) not in (*_METAS_STARTS, "spenddate"):
        # Beside a column for the day, Meta gives the period of the whole report.
        guess.columns.pop("spend_end_date", None)


def _settle_source(guess: Guess, sample: Sample) -> None:
    """Meta's `Platform` is a breakdown, and a report without it must still replace one with it."""
    spend, heading = guess.heading("spend") or "", guess.heading("source")
    platform = _platform_of(spend, sample)
    if platform and (not heading or (heading_key(heading) == "platform" and _are_metas(sample, heading))):
        guess.compute("source", spend, sql.text(platform))
        guess.notes.append(f"Give a second {platform} account a source of its own, with another name in `source`.")


def _platform_of(spend: str, sample: Sample) -> str | None:
    """None unless it is sure, since two platforms under one name would replace each other's campaigns."""
    has_metas_period = any(heading_key(heading) in _METAS_STARTS for heading in sample.raw.types)
    if (spend and has_metas_period) or spend.lower().startswith("amount spent ("):
        return "meta"
    is_googles = heading_key(spend) in ("cost", "kosten") and _GOOGLES_HEADINGS & set(map(str.lower, sample.raw.types))
    return "google" if is_googles else None


def _are_metas(sample: Sample, heading: str) -> bool:
    placements = {"facebook", "instagram", "messenger", "audiencenetwork", "threads", "whatsapp", "unknown", "all"}
    return set(map(heading_key, sample.profiles[heading].words)) <= placements
