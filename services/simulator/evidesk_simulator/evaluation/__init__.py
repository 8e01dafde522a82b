"""`evidesk evaluate`: plan the tasks, run them, and report on their results.

`subjects` reads what a protocol scores, `plan` crosses that with models and seeds, `run` works through the
tasks with `protocols` and `contestants`, and `summary`, `tables` and `report` present the saved `results`.
"""
