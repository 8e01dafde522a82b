#!/bin/sh
# Rewrites requirements/constraints.txt from what .venv holds.
set -eu
cd "$(dirname "$0")/.."
{
    echo "# The versions that make, CI and the image install. Written by scripts/pin.sh."
    # Without its build suffix, the torch pin fits the CPU and CUDA builds alike.
    .venv/bin/python -m pip list --format=freeze --exclude evidesk --exclude pip | sed 's/+.*//'
} > requirements/constraints.txt
