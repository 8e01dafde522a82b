"""Ends the supervisor's children if the supervisor is killed and can't do so itself.

Each line on standard input lists their process groups. The pipe closes when the supervisor dies.
"""

import os
import signal
import sys
from contextlib import suppress

if __name__ == "__main__":
    groups: list[str] = []
    for line in sys.stdin:
        groups = line.split()
    for group in groups:
        with suppress(OSError):
            os.killpg(int(group), signal.SIGKILL)
