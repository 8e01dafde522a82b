apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      containers:
        - name: main
          envFrom:
            - configMapRef: {name: evidesk}
          env:
            - name: EVIDESK_DATABASE_URL
              valueFrom: {secretKeyRef: {name: evidesk, key: EVIDESK_DATABASE_URL}}
            - name: EVIDESK_BROKER_URL
              valueFrom: {secretKeyRef: {name: evidesk, key: EVIDESK_BROKER_URL}}
            - name: EVIDESK_PREDICTOR_TOKEN
              valueFrom: {secretKeyRef: {name: evidesk, key: EVIDESK_PREDICTOR_TOKEN}}
            - name: MLFLOW_TRACKING_PASSWORD
              valueFrom: {secretKeyRef: {name: evidesk, key: MLFLOW_PASSWORD}}
            # Libraries count the node's cores, not the container's.
            - name: EVIDESK_THREADS
              valueFrom: {resourceFieldRef: {resource: limits.cpu}}
