"""Under load, kill -9 each service, MLflow, Redis (which loses its data) and PostgreSQL in turn."""

import sys

from harness import arguments, gold_topics, running_system, say

from evidesk_simulator.load.crowd import Crowd
from evidesk_simulator.load.plan import Plan
from evidesk_simulator.printing import audit_lines, load_table
from tests.faults.drill import drill

CATCH_UP_TARGET = 60


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--checkers", type=int, default=100)
    parser.add_argument(
        "--gap", type=float, default=5, help="seconds between kills, and of a server's outage"
    )
    options = parser.parse_args()
    topics = gold_topics(options)
    # The drill ends the load, so the duration is only an upper bound.
    plan = Plan(options.checkers, duration=180 + 12 * options.gap, add_every=60)
    with running_system() as rig, Crowd(rig.admin, topics, None, plan) as crowd:
        outcome = drill(rig, crowd, options.gap, say)
        print(f"\n{load_table(outcome.report)}\n{audit_lines(outcome.audit)}")
        print(
            f"{outcome.catch_up_seconds:.0f} s after the last restart, every model had learnt what was "
            f"acknowledged before it (target: {CATCH_UP_TARGET} s)."
        )
        print(f"MLflow has {outcome.registered} versions; {len(outcome.registry_faults)} doubled or missing.")
        for fault in outcome.registry_faults:
            print(f"  {fault}")
    return outcome.audit.passed and not outcome.registry_faults and outcome.catch_up_seconds < CATCH_UP_TARGET


if __name__ == "__main__":
    sys.exit(not main())
