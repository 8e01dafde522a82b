# The managed overlay, with an NVIDIA GPU for each pod that predicts, encodes or pre-trains.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - ../managed

images:
  - {name: evidesk-cuda, newName: registry.example.org/evidesk, newTag: 0.3.0-cuda} # Yours.

patches:
  - path: deployment.yaml
    target: {kind: Deployment, name: predictor|encode-slow}
  - path: job.yaml
    target: {kind: CronJob, name: pretrain-.*}
  - path: replicas.yaml
    target: {kind: HorizontalPodAutoscaler, name: predictor}
