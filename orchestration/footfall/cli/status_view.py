"""`footfall status` for people."""

from datetime import UTC, datetime

from footfall.cli.output import count, duration, say
from footfall.rebuild.progress import RebuildProgress
from footfall.status import Status

_MOST_PROBLEMS = 20


def show_status(status: Status) -> None:
    kinds = ", ".join(f"{kind} {number:,}" for kind, number in status.backlog_by_kind.items())
    oldest = duration(status.oldest_waiting_seconds or 0)
    failing = f", and {count(status.failing, 'failed item')} still to be retried" if status.failing else ""
    lines = {
        "Workspace": status.workspace,
        "Collection": ", ".join(f"{rows:,} {entity}" for entity, rows in status.rows.items()) or "empty",
        "Landing": f"{count(status.landing_files_waiting, 'file')} waiting, {len(status.refused_files):,} refused",
        "Backlog": f"{count(status.backlog, 'item')} ({kinds}), the oldest for {oldest}" if status.backlog else "none",
        "Rejects": count(status.rejects, "row"),
        "Dead letters": f"{status.dead_letters:,}{failing}",
        "Freshness": f"ingested {_ago(status.last_ingested_at)}, published {_ago(status.last_published_at)}"
        + (f", newest day {status.newest_day}" if status.newest_day else ""),
        "Rebuild": describe_rebuild(status.rebuild) if status.rebuild else "",
        "Running": ", ".join(status.running),
        "Last export": status.last_export["location"] if status.last_export else "",
    }
    for label, text in lines.items():
        if text:
            say(f"{label:<14}{text}")
    for warning in status.warnings(_MOST_PROBLEMS):
        say(f"! {warning}")
    for step in status.next_steps:
        say(f"{'Next':<14}{step}")


def describe_rebuild(progress: RebuildProgress) -> str:
    if progress.is_complete:
        return "complete, and ready for `footfall switch`"
    left = f", about {duration(progress.seconds_left)} left" if progress.seconds_left else ""
    return f"{progress.days_done:,} of {count(progress.days, 'day')}, {progress.share_done:.0%} of the events{left}"


def _ago(moment: datetime | None) -> str:
    return f"{duration((datetime.now(UTC) - moment).total_seconds())} ago" if moment else "never"
