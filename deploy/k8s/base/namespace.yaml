apiVersion: v1
kind: Namespace
metadata:
  name: evidesk
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # `enforce` alone accepts a Deployment whose pods it will refuse.
    pod-security.kubernetes.io/warn: restricted
