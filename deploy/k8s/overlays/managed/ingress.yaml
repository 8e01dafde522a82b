# For the cluster's default IngressClass. kustomization.yaml fills in the hosts.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: evidesk
  annotations:
    # An upload is up to 50 MB, with a form around it. Other controllers have a setting of their own.
    nginx.ingress.kubernetes.io/proxy-body-size: 52m
spec:
  tls:
    - secretName: evidesk-tls
      hosts: [gateway.invalid, mlflow.invalid]
  rules:
    - host: gateway.invalid
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: gateway, port: {name: http}}}
    - host: mlflow.invalid
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: mlflow, port: {name: http}}}
