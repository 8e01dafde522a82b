# The managed overlay, with the predictor on an NVIDIA GPU.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - ../managed

images:
  - {name: evidesk-cuda, newName: registry.example.org/evidesk, newTag: 0.1.0-cuda} # Yours.

patches:
  - path: predictor.yaml
    target: {kind: Deployment, name: predictor}
  - path: replicas.yaml
    target: {kind: HorizontalPodAutoscaler, name: predictor}
