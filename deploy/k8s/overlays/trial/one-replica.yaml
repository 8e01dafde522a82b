apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: any}
spec:
  minReplicas: 1
  maxReplicas: 2
