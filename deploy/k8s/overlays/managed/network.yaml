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
    # Yours: where PostgreSQL and Redis listen.
    - to: [{ipBlock: {cidr: 10.0.0.0/8}}]
      ports: [{port: 5432}, {port: 6379}, {port: 6380}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: object-storage}
spec:
  podSelector: {matchLabels: {app: mlflow}}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
