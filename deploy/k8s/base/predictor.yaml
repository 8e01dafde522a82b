apiVersion: apps/v1
kind: Deployment
metadata: {name: predictor}
spec:
  selector: {matchLabels: {app: predictor}}
  template:
    metadata:
      labels: {app: predictor}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: predictor}}
      containers:
        - name: main
          args: [evidesk, serve, predictor, --host=0.0.0.0, --port=8001, --metrics-port=9100]
          ports:
            - {name: http, containerPort: 8001}
            - {name: metrics, containerPort: 9100}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {cpu: 2, memory: 4Gi}
---
apiVersion: v1
kind: Service
metadata: {name: predictor}
spec:
  # Headless: the gateway picks the replica, so that each story is cached in only one.
  clusterIP: None
  selector: {app: predictor}
  ports:
    - {name: http, port: 8001, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: predictor}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: predictor}
  minReplicas: 2
  maxReplicas: 6
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: predictor}
spec:
  selector: {matchLabels: {app: predictor}}
  maxUnavailable: 1
