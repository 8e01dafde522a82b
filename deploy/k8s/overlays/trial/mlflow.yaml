apiVersion: apps/v1
kind: Deployment
metadata: {name: mlflow}
spec:
  template:
    spec:
      containers:
        - name: main
          env:
            - {name: MLFLOW_ARTIFACTS_DESTINATION, value: /artifacts}
          volumeMounts:
            - {name: artifacts, mountPath: /artifacts}
      volumes:
        - {name: artifacts, persistentVolumeClaim: {claimName: artifacts}}
