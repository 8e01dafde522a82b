#!/usr/bin/env bash
# Checks the page's JavaScript: format, lint, JSDoc types and unit tests. `--write` formats it first.
# Evidesk itself needs neither Node nor these tools.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v node >/dev/null || ! command -v npm >/dev/null; then
    if [ "${CI:-}" = true ]; then
        echo "Node and npm are needed under CI=true, to check the page's JavaScript." >&2
        exit 1
    fi
    echo "Skipped the checks of the page's JavaScript: they need Node 18 or newer, and npm."
    exit 0
fi

# Install again only when the pins have changed.
if ! cat package.json package-lock.json | cmp -s - node_modules/.installed; then
    npm ci --include=dev --no-audit --no-fund
    cat package.json package-lock.json >node_modules/.installed
fi

status=0
node_modules/.bin/biome check --error-on-warnings "$@" || status=1
for config in services/gateway/evidesk_gateway/desk/tsconfig*.json; do
    node_modules/.bin/tsc --project "$config" || status=1
done
node --test --test-reporter=dot tests/desk/unit/*.test.js || status=1
[ "$status" = 1 ] || echo "The page's JavaScript passed its checks."
exit "$status"
