"""Dagster's storage and executor, made from the two URLs in the settings."""

from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import dagster as dg

from footfall.cluster.claims import REDELIVERY_SECONDS
from footfall.cluster.executor import watching_executor
from footfall.settings import read_settings
from footfall.settings.environment import BROKER_PASSWORD_VARIABLE, secret

# A step's result holds its messages, and those can quote data.
_RESULT_SECONDS = 600


def celery_for(root: Path) -> dg.Executor:
    url = urlsplit(read_settings(root).cluster.broker_url or "")
    if password := secret(BROKER_PASSWORD_VARIABLE):
        url = url._replace(netloc=f"{url.username or ''}:{quote(password, safe='')}@{url.netloc.rpartition('@')[2]}")
    options = {
        "result_expires": _RESULT_SECONDS,
        "broker_connection_retry_on_startup": True,
        "broker_transport_options": {"visibility_timeout": REDELIVERY_SECONDS},
    }
    return watching_executor(root, url.geturl(), options)


def executor_for(root: Path) -> dg.ExecutorDefinition:
    """It has no config, so the password is in nothing that Dagster stores or shows."""

    @dg.executor(name="celery", requirements=dg.multiple_process_executor_requirements())
    def celery(_context: dg.InitExecutorContext) -> Any:
        return celery_for(root)

    return celery
