# Start with: install -m 600 .env.example .env && deploy/new-secrets.sh >> .env && docker compose up --build --wait
name: evidesk

x-image: &image
  image: evidesk:cpu
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-model-settings: &model-settings
  EVIDESK_MLFLOW_URL: http://mlflow:5000
  MLFLOW_TRACKING_USERNAME: admin
  MLFLOW_TRACKING_PASSWORD: ${MLFLOW_PASSWORD:?see .env.example}
  EVIDESK_GLOVE: ${EVIDESK_GLOVE:-none}
  EVIDESK_THREADS: ${EVIDESK_THREADS:-2}

x-service: &service
  <<: *image
  restart: unless-stopped
  environment:
    <<: *model-settings
    EVIDESK_DATABASE_URL: ${EVIDESK_DATABASE_URL:?see .env.example}
    EVIDESK_BROKER_URL: ${EVIDESK_BROKER_URL:?see .env.example}
    EVIDESK_PREDICTOR_URL: http://predictor:8001
    EVIDESK_PREDICTOR_TOKEN: ${EVIDESK_PREDICTOR_TOKEN:?see .env.example}
    EVIDESK_PUBLIC_URL: ${EVIDESK_PUBLIC_URL:-http://localhost:8000}
    EVIDESK_MLFLOW_UI_URL: ${EVIDESK_MLFLOW_UI_URL:-http://localhost:5001}
    # An empty setting keeps its default.
    EVIDESK_STANCES: ${EVIDESK_STANCES:-}
    EVIDESK_RATINGS: ${EVIDESK_RATINGS:-}
    EVIDESK_RANKED_RATINGS: ${EVIDESK_RANKED_RATINGS:-}
    EVIDESK_FETCH_CONTACT: ${EVIDESK_FETCH_CONTACT:-}
    EVIDESK_FETCH_ALLOWED_HOSTS: ${EVIDESK_FETCH_ALLOWED_HOSTS:-}
    EVIDESK_SECOND_READER_URL: ${EVIDESK_SECOND_READER_URL:-}
    EVIDESK_SECOND_READER_MODEL: ${EVIDESK_SECOND_READER_MODEL:-}
    EVIDESK_SECOND_READER_KEY: ${EVIDESK_SECOND_READER_KEY:-}
    EVIDESK_SECOND_READER_SECONDS: ${EVIDESK_SECOND_READER_SECONDS:-}
    EVIDESK_PREDICTOR_CACHE_MB: ${EVIDESK_PREDICTOR_CACHE_MB:-}
    EVIDESK_LEASE_SECONDS: ${EVIDESK_LEASE_SECONDS:-}
    EVIDESK_MAX_REQUESTS: ${EVIDESK_MAX_REQUESTS:-}
    EVIDESK_LOG_LEVEL: ${EVIDESK_LOG_LEVEL:-}
    # The gateway is published on loopback, so other machines come through a proxy.
    EVIDESK_PROXIES: ${EVIDESK_PROXIES:-1}
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
  volumes: ["./inputs:/inputs:ro"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  stop_grace_period: 30s

x-health: &health
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 3m

# For more workers: docker compose up --scale train=4
x-worker: &worker
  <<: *service
  stop_grace_period: 2m
  healthcheck:
    <<: *health
    test: [CMD, curl, -fsS, -o, /dev/null, "http://127.0.0.1:9100/metrics"]

x-pretrain: &pretrain
  <<: *image
  profiles: [pretrain]
  environment:
    <<: *model-settings
    HF_HOME: /work/huggingface
  volumes: ["./inputs:/inputs:ro", "work:/work"]
  depends_on:
    mlflow: {condition: service_healthy}

services:
  gateway:
    <<: *service
    command: evidesk serve gateway --host=0.0.0.0 --port=8000 --processes=${GATEWAY_PROCESSES:-1} --metrics-port=9100
    ports: ["${GATEWAY_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *health
      test: [CMD, curl, -fsS, "http://127.0.0.1:8000/readyz"]

  predictor:
    <<: *service
    command: evidesk serve predictor --host=0.0.0.0 --port=8001 --metrics-port=9100
    healthcheck:
      <<: *health
      test: [CMD, curl, -fsS, "http://127.0.0.1:8001/readyz"]

  ingest:
    <<: *worker
    command: evidesk serve ingest --queue=ingest --host=0.0.0.0 --metrics-port=9100

  ingest-slow:
    <<: *worker
    command: evidesk serve ingest --queue=ingest-slow --host=0.0.0.0 --metrics-port=9100

  encode-slow:
    <<: *worker
    command: evidesk serve ingest --queue=encode-slow --host=0.0.0.0 --metrics-port=9100

  train:
    <<: *worker
    command: evidesk serve trainer --queue=train --host=0.0.0.0 --metrics-port=9100

  train-slow:
    <<: *worker
    command: evidesk serve trainer --queue=train-slow --host=0.0.0.0 --metrics-port=9100

  registry:
    <<: *worker
    command: evidesk serve trainer --queue=registry --host=0.0.0.0 --metrics-port=9100

  # Builds the image for all: several services that build one tag race each other.
  migrate:
    <<: *image
    build: .
    command: evidesk migrate
    environment:
      EVIDESK_DATABASE_URL: ${EVIDESK_DATABASE_URL:?see .env.example}
    depends_on:
      postgres: {condition: service_healthy}

  # MLflow's server refuses a database that an older MLflow made.
  migrate-mlflow:
    <<: *image
    command: mlflow db upgrade ${MLFLOW_DATABASE_URL:?see .env.example}
    environment:
      MLFLOW_DISABLE_TELEMETRY: "true"
      PYTHONPATH: /etc/mlflow
    volumes: ["./deploy/k8s/base/sitecustomize.py:/etc/mlflow/sitecustomize.py:ro"]
    depends_on:
      postgres: {condition: service_healthy}

  mlflow:
    <<: *image
    restart: unless-stopped
    # The host check guards servers that have no login.
    command: >-
      mlflow server --app-name=basic-auth --host=0.0.0.0 --port=5000 --workers=1
      --uvicorn-opts=--no-access-log --allowed-hosts=*
    environment:
      MLFLOW_BACKEND_STORE_URI: ${MLFLOW_DATABASE_URL:?see .env.example}
      MLFLOW_ARTIFACTS_DESTINATION: /artifacts
      MLFLOW_AUTH_CONFIG_PATH: /etc/mlflow/mlflow-login.ini
      MLFLOW_AUTH_ADMIN_PASSWORD: ${MLFLOW_PASSWORD:?see .env.example}
      MLFLOW_FLASK_SERVER_SECRET_KEY: ${MLFLOW_SIGNING_KEY:?see .env.example}
      MLFLOW_SERVER_CORS_ALLOWED_ORIGINS: ${EVIDESK_MLFLOW_UI_URL:-http://localhost:5001}
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
      MLFLOW_DISABLE_TELEMETRY: "true"
      MLFLOW_MODEL_CATALOG_URI: ""
      PYTHONPATH: /etc/mlflow
    volumes:
      - artifacts:/artifacts
      - ./deploy/k8s/base/mlflow-login.ini:/etc/mlflow/mlflow-login.ini:ro
      - ./deploy/k8s/base/sitecustomize.py:/etc/mlflow/sitecustomize.py:ro
    ports: ["${MLFLOW_LISTEN:-127.0.0.1:5001}:5000"]
    depends_on:
      migrate-mlflow: {condition: service_completed_successfully}
    healthcheck:
      <<: *health
      test: [CMD, curl, -fsS, "http://127.0.0.1:5000/health"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: -c max_connections=250
    # Parallel queries need more than the default 64 MB.
    shm_size: 512m
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see .env.example}
      EVIDESK_DATABASE_PASSWORD: ${EVIDESK_DATABASE_PASSWORD:?see .env.example}
      MLFLOW_DATABASE_PASSWORD: ${MLFLOW_DATABASE_PASSWORD:?see .env.example}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/k8s/overlays/trial/databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      <<: *health
      # Over TCP, on which the image's first, temporary server doesn't listen.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]

  redis:
    image: redis:8
    restart: unless-stopped
    command: redis-server --appendonly yes --requirepass ${REDIS_PASSWORD:?see .env.example}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see .env.example}
    volumes: ["redis:/data"]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

  pretrain-bilstm:
    <<: *pretrain
    command: evidesk pretrain bilstm-pre ${PRETRAINING_CORPUS:-/inputs/ed-acl-2018.zip} --out=/work/bilstm-pre

  pretrain-bert:
    <<: *pretrain
    command: evidesk pretrain bert ${PRETRAINING_CORPUS:-/inputs/ed-acl-2018.zip} --out=/work/bert

  simulate:
    <<: *image
    profiles: [simulate]
    command: evidesk simulate --checkers=10
    environment:
      <<: *model-settings
      EVIDESK_URL: http://gateway:8000
      EVIDESK_TOKEN: ${EVIDESK_TOKEN:-}
    depends_on:
      gateway: {condition: service_healthy}

volumes:
  postgres:
  redis:
  artifacts:
  work:
