#!/bin/sh
# Prints fresh secrets for Compose or the trial overlay, whose servers are named postgres and redis.
set -eu

random() { od -An -N24 -tx1 /dev/urandom | tr -d ' \n'; }

evidesk=$(random)
mlflow=$(random)
redis=$(random)

cat <<END
POSTGRES_PASSWORD=$(random)
EVIDESK_DATABASE_PASSWORD=$evidesk
EVIDESK_DATABASE_URL=postgresql://evidesk:$evidesk@postgres:5432/evidesk
MLFLOW_DATABASE_PASSWORD=$mlflow
MLFLOW_DATABASE_URL=postgresql://mlflow:$mlflow@postgres:5432/mlflow
REDIS_PASSWORD=$redis
EVIDESK_BROKER_URL=redis://:$redis@redis:6379/0
EVIDESK_PREDICTOR_TOKEN=$(random)
MLFLOW_PASSWORD=$(random)
MLFLOW_SIGNING_KEY=$(random)
END
