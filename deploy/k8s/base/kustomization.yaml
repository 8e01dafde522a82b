apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: evidesk

resources:
  - namespace.yaml
  - gateway.yaml
  - predictor.yaml
  - ingest.yaml
  - trainer.yaml
  - mlflow.yaml
  - network.yaml
  - jobs/migrate.yaml
  - jobs/inputs.yaml
  - jobs/pretrain.yaml
  - jobs/simulate.yaml
  - jobs/evaluate.yaml

# A generated ConfigMap's name holds its hash, so a changed setting restarts the pods that read it.
configMapGenerator:
  - name: evidesk
    literals:
      - EVIDESK_PUBLIC_URL=http://localhost:8000
      - EVIDESK_MLFLOW_UI_URL=http://localhost:5001
      - EVIDESK_MLFLOW_URL=http://mlflow:5000
      - EVIDESK_PREDICTOR_URL=http://predictor:8001
      # Unset, every replica would download GloVe for itself.
      - EVIDESK_GLOVE=none
      - MLFLOW_TRACKING_USERNAME=admin
      # Left to itself, the client goes straight to object storage, which only MLflow may reach.
      - MLFLOW_ENABLE_PROXY_MULTIPART_UPLOAD=false
      - MLFLOW_ENABLE_PROXY_MULTIPART_DOWNLOAD=false
  - name: jobs
    literals:
      - PRETRAINING_CORPUS=/work/ed-acl-2018.zip
      - PRETRAINING_GLOVE=/work/glove.6B.100d.txt
      - EVALUATION_CORPUS=/work/ed-emnlp-2015.zip
      - EVALUATION_NAME=first
      - SIMULATION_CHECKERS=10
  - name: mlflow
    files:
      - mlflow-login.ini
      - sitecustomize.py

# What several workloads have in common is written once, in shared/.
patches:
  - path: shared/pod.yaml
    target: {kind: Deployment|Job}
  - path: shared/settings.yaml
    target: {kind: Deployment|Job, name: gateway|predictor|ingest.*|encode-slow|train.*|registry|migrate}
  - path: shared/http.yaml
    target: {kind: Deployment, name: gateway|predictor}
  - path: shared/worker.yaml
    target: {kind: Deployment, name: ingest.*|encode-slow|train.*|registry}
  - path: shared/autoscaling.yaml
    target: {kind: HorizontalPodAutoscaler}
  - path: shared/job-template.yaml
    target: {kind: CronJob}
