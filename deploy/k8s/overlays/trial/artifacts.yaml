apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: artifacts}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
