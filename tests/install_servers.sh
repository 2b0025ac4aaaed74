#!/usr/bin/env bash
# Installs whichever of Chromium, PostgreSQL and Redis is missing. The tests start them themselves.
# It takes Debian's packages if it may. Otherwise the servers go into .tools/servers, and the browser into Playwright's cache.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/.tools/servers/bin:$(printf '%s:' /usr/lib/postgresql/*/bin)$PATH

has() { command -v "$1" >/dev/null; }

missing_servers() {
    has pg_ctl || echo postgresql
    has redis-server || echo redis-server
}

install_from_debian() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo --non-interactive)
    # Ubuntu's chromium package only stands in for a snap.
    grep -qsx ID=debian /etc/os-release && "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

read -ra missing <<<"$( (missing_servers; has chromium || echo chromium) | xargs)"
if [ "${#missing[@]}" = 0 ] || install_from_debian "${missing[@]}"; then
    exit 0
fi

if [ -n "$(missing_servers)" ]; then
    if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "The tests need these servers: $(missing_servers | xargs). Install them, or install micromamba." >&2
        exit 1
    fi
    "$conda" create --yes --prefix "$PWD/.tools/servers" --override-channels --channel conda-forge postgresql redis-server
fi
has chromium || .venv/bin/playwright install --no-shell chromium
