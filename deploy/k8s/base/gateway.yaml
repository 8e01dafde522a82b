apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: gateway}}
      containers:
        - name: main
          args: [evidesk, serve, gateway, --host=0.0.0.0, --port=8000, --processes=1, --metrics-port=9100]
          env:
            # The network policy lets only the Gateway's proxy in.
            - {name: EVIDESK_PROXIES, value: "1"}
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9100}
          resources:
            requests: {cpu: 500m, memory: 768Mi}
            # With room for the child processes that draw pages and unpack uploads.
            limits: {cpu: 2, memory: 5Gi}
---
apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  selector: {app: gateway}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: gateway}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 6
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gateway}
spec:
  selector: {matchLabels: {app: gateway}}
  maxUnavailable: 1
