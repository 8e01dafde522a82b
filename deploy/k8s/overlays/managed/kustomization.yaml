# PostgreSQL, Redis and object storage are the provider's. Replace the values marked "yours", here
# and in the files beside this one.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: evidesk

resources:
  - ../../base
  - routes.yaml
  - network.yaml

components:
  - ../../components/keda
  # Yours, with one of GKE's Gateway classes:
  # - ../../components/gke

images:
  - {name: evidesk, newName: registry.example.org/evidesk, newTag: 0.3.0} # Yours.

configMapGenerator:
  - name: evidesk
    behavior: merge
    literals:
      # Yours, with no port or path: the routes take their hosts from these.
      - EVIDESK_PUBLIC_URL=https://evidesk.example.org
      - EVIDESK_MLFLOW_UI_URL=https://mlflow.example.org
  - name: object-storage
    literals:
      # Yours. For another store with S3's API, add MLFLOW_S3_ENDPOINT_URL.
      - MLFLOW_ARTIFACTS_DESTINATION=s3://example-bucket/evidesk
      - AWS_DEFAULT_REGION=eu-west-1
      # Some stores, Google's among them, refuse the checksum that boto3 otherwise adds.
      - AWS_REQUEST_CHECKSUM_CALCULATION=when_required

patches:
  - path: mlflow.yaml
    target: {kind: Deployment, name: mlflow}

replacements:
  - source:
      kind: ConfigMap
      name: evidesk
      fieldPath: data.EVIDESK_PUBLIC_URL
      options: {delimiter: //, index: 1}
    targets:
      - select: {kind: HTTPRoute, name: gateway}
        fieldPaths: [spec.hostnames.0]
  - source:
      kind: ConfigMap
      name: evidesk
      fieldPath: data.EVIDESK_MLFLOW_UI_URL
      options: {delimiter: //, index: 1}
    targets:
      - select: {kind: HTTPRoute, name: mlflow}
        fieldPaths: [spec.hostnames.0]
