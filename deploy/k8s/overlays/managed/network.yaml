apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: databases}
spec:
  podSelector:
    matchExpressions:
      - key: app
        operator: In
        values: [gateway, predictor, ingest, ingest-slow, encode-slow, train, train-slow, registry, migrate, mlflow]
  policyTypes: [Egress]
  egress:
    # Yours: where PostgreSQL, PgBouncer and Redis listen.
    - to: [{ipBlock: {cidr: 10.0.0.0/8}}]
      ports: [{port: 5432}, {port: 6432}, {port: 6379}, {port: 6380}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: object-storage}
spec:
  podSelector: {matchLabels: {app: mlflow}}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
---
# A cloud's load balancer is no pod, so only its addresses can let it in.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: load-balancer}
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [gateway, mlflow]}
  ingress:
    - from:
        - ipBlock: {cidr: 10.0.0.0/24} # Yours: its subnets, if you use one.
        - podSelector: {matchLabels: {gateway.networking.k8s.io/gateway-name: evidesk}}
      ports: [{port: http}]
---
# Some controllers run the Gateway's proxy in this namespace. It must reach its controller, and be reached.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: proxy}
spec:
  podSelector: {matchLabels: {gateway.networking.k8s.io/gateway-name: evidesk}}
  policyTypes: [Ingress, Egress]
  ingress: [{}]
  egress:
    - to: [{namespaceSelector: {}}]
