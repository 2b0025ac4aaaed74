"""The webhook plug-in: posts each call as JSON to the address under `[plugins.webhook]`."""

import hashlib
import hmac
import json
from typing import Any

import pyarrow as pa
import requests

from footfall.errors import FootfallError
from footfall.plugins import hookimpl
from footfall.settings import Settings
from footfall.settings.environment import WEBHOOK_SECRET_VARIABLE, secret


@hookimpl
def records_collected(entity: str, source: str, records: pa.Table, call_id: str, settings: Settings) -> None:
    webhook = settings.plugins.webhook
    if webhook and (webhook.entities is None or entity in webhook.entities):
        rows = [{name: value for name, value in row.items() if value is not None} for row in records.to_pylist()]
        _post(
            settings, {"event": "records_collected", "id": call_id, "entity": entity, "source": source, "records": rows}
        )


@hookimpl
def contacts_forgotten(contact_ids: list[str], visitor_ids: list[str], call_id: str, settings: Settings) -> None:
    _post(
        settings, {"event": "contacts_forgotten", "id": call_id, "contact_ids": contact_ids, "visitor_ids": visitor_ids}
    )


def _post(settings: Settings, message: dict[str, Any]) -> None:
    webhook = settings.plugins.webhook
    if webhook is None:
        raise FootfallError("[plugins.webhook] is no longer in the settings.")
    body = json.dumps(message, default=lambda value: getattr(value, "isoformat", value.__str__)()).encode()
    headers = {"Content-Type": "application/json", "Idempotency-Key": message["id"]}
    if key := secret(WEBHOOK_SECRET_VARIABLE):
        headers["X-Footfall-Signature"] = "sha256=" + hmac.new(key.encode(), body, hashlib.sha256).hexdigest()
    # A redirect would send personal data to a place that the user never named. The address may itself be a secret,
    # so no message repeats it.
    try:
        response = requests.post(
            webhook.url, body, headers=headers, timeout=webhook.timeout_seconds, allow_redirects=False
        )
    except requests.RequestException as error:
        raise FootfallError(f"The webhook could not be reached ({type(error).__name__}).") from None
    if not 200 <= response.status_code < 300:
        raise FootfallError(f"The webhook answered {response.status_code}.")
