"""What several Evidesk services share."""

import os

# These libraries read the variables when imported, so this has to come first.
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_MODEL_CATALOG_URI="",
    ORT_DISABLE_TELEMETRY="1",
)
