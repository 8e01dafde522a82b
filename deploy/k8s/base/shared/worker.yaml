apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      # A worker has no traffic to withhold, so this keeps it from jobs until the migration has run.
      initContainers:
        - name: await-migration
          image: evidesk
          args: [evidesk, migrate, --check]
          env:
            - name: EVIDESK_DATABASE_URL
              valueFrom: {secretKeyRef: {name: evidesk, key: EVIDESK_DATABASE_URL}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      containers:
        - name: main
          ports:
            - {name: metrics, containerPort: 9100}
          startupProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            timeoutSeconds: 10
            periodSeconds: 20
            failureThreshold: 6
