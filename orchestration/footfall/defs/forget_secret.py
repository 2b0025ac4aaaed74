"""The secret that lets one launch of the `forget` job through.

Dagster shows a run's config to everyone who can reach it. So a secret is replaced as soon as a launch offers it,
and from then on opens only that launch's request, once.
"""

import hashlib
import hmac
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

_FOR_OTHERS = 0o077


class ForgetSecret:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "forget.secret"

    def prepare(self) -> None:
        """Writes a new secret, unless there is one that only its owner can read."""
        with suppress(FileNotFoundError):
            if (found := self.path.stat()).st_size and not found.st_mode & _FOR_OTHERS:
                return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # A temporary file has mode 0600 from its first moment.
        with tempfile.NamedTemporaryFile("w", dir=self.path.parent, delete=False, encoding="ascii") as draft:
            draft.write(f"forget-{secrets.token_hex(16)}\n")
        Path(draft.name).replace(self.path)

    def reserve(self, given: str, request: str) -> None:
        """If this is the secret, ties it to the request and writes the next one."""
        if not given.strip():
            return
        self.prepare()
        if hmac.compare_digest(given.strip().encode(), self.path.read_bytes().strip()):
            self.path.replace(self._reservation(given, request))
            self.prepare()

    def spend(self, given: str, request: str) -> bool:
        """Whether the secret was reserved for this request. It is not any more."""
        try:
            self._reservation(given, request).unlink()
        except FileNotFoundError:
            return False
        return True

    def _reservation(self, given: str, request: str) -> Path:
        digest = hmac.new(given.encode(), request.encode(), hashlib.sha256).hexdigest()
        return self.path.with_suffix(f".{digest}.reserved")
