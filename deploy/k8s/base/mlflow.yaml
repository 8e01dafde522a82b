# One replica: while it is away, registrations wait and the rest goes on. The overlay gives it
# MLFLOW_ARTIFACTS_DESTINATION.
apiVersion: apps/v1
kind: Deployment
metadata: {name: mlflow}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: mlflow}}
  template:
    metadata:
      labels: {app: mlflow}
    spec:
      # The server refuses a database that an older MLflow made.
      initContainers:
        - name: migrate
          image: evidesk
          args: [mlflow, db, upgrade, $(MLFLOW_DATABASE_URL)]
          env:
            - name: MLFLOW_DATABASE_URL
              valueFrom: {secretKeyRef: {name: evidesk, key: MLFLOW_DATABASE_URL}}
            - {name: MLFLOW_DISABLE_TELEMETRY, value: "true"}
            - {name: PYTHONPATH, value: /etc/mlflow}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: login, mountPath: /etc/mlflow, readOnly: true}
      containers:
        - name: main
          args:
            - mlflow
            - server
            - --app-name=basic-auth
            - --host=0.0.0.0
            - --port=5000
            - --workers=1
            - --uvicorn-opts=--no-access-log
            # The host check guards servers that have no login.
            - --allowed-hosts=*
          env:
            - name: MLFLOW_BACKEND_STORE_URI
              valueFrom: {secretKeyRef: {name: evidesk, key: MLFLOW_DATABASE_URL}}
            - name: MLFLOW_AUTH_ADMIN_PASSWORD
              valueFrom: {secretKeyRef: {name: evidesk, key: MLFLOW_PASSWORD}}
            - name: MLFLOW_FLASK_SERVER_SECRET_KEY
              valueFrom: {secretKeyRef: {name: evidesk, key: MLFLOW_SIGNING_KEY}}
            - name: MLFLOW_SERVER_CORS_ALLOWED_ORIGINS
              valueFrom: {configMapKeyRef: {name: evidesk, key: EVIDESK_MLFLOW_UI_URL}}
            - {name: MLFLOW_AUTH_CONFIG_PATH, value: /etc/mlflow/mlflow-login.ini}
            - {name: MLFLOW_SERVER_ENABLE_JOB_EXECUTION, value: "false"}
            - {name: MLFLOW_DISABLE_TELEMETRY, value: "true"}
            - {name: PYTHONPATH, value: /etc/mlflow}
            - {name: MLFLOW_MODEL_CATALOG_URI, value: ""}
          ports:
            - {name: http, containerPort: 5000}
          resources:
            requests: {cpu: 250m, memory: 640Mi}
            limits: {cpu: 2, memory: 2Gi}
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          volumeMounts:
            - {name: login, mountPath: /etc/mlflow, readOnly: true}
      volumes:
        - {name: login, configMap: {name: mlflow}}
---
apiVersion: v1
kind: Service
metadata: {name: mlflow}
spec:
  selector: {app: mlflow}
  ports:
    - {name: http, port: 5000, targetPort: http}
