apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: predictor}
spec:
  minReplicas: 1
  maxReplicas: 2
