# One Deployment a queue. A worker runs one job at a time and ends it before it stops; a job that
# outlasts the grace period starts again on another replica.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingest}
spec:
  selector: {matchLabels: {app: ingest}}
  template:
    metadata:
      labels: {app: ingest}
    spec:
      terminationGracePeriodSeconds: 120
      containers:
        - name: main
          args: [evidesk, serve, ingest, --queue=ingest, --host=0.0.0.0, --metrics-port=9100]
          resources:
            requests: {cpu: 500m, memory: 768Mi}
            limits: {cpu: 2, memory: 3Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: ingest}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ingest}
  minReplicas: 2
  maxReplicas: 6
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ingest}
spec:
  selector: {matchLabels: {app: ingest}}
  maxUnavailable: 1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingest-slow}
spec:
  selector: {matchLabels: {app: ingest-slow}}
  template:
    metadata:
      labels: {app: ingest-slow}
    spec:
      terminationGracePeriodSeconds: 1800
      containers:
        - name: main
          args: [evidesk, serve, ingest, --queue=ingest-slow, --host=0.0.0.0, --metrics-port=9100]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: 2, memory: 4Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: ingest-slow}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ingest-slow}
  minReplicas: 1
  maxReplicas: 3
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ingest-slow}
spec:
  selector: {matchLabels: {app: ingest-slow}}
  maxUnavailable: 1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: encode-slow}
spec:
  selector: {matchLabels: {app: encode-slow}}
  template:
    metadata:
      labels: {app: encode-slow}
    spec:
      terminationGracePeriodSeconds: 600
      containers:
        - name: main
          args: [evidesk, serve, ingest, --queue=encode-slow, --host=0.0.0.0, --metrics-port=9100]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: 2, memory: 4Gi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: encode-slow}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: encode-slow}
  minReplicas: 1
  maxReplicas: 3
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: encode-slow}
spec:
  selector: {matchLabels: {app: encode-slow}}
  maxUnavailable: 1
