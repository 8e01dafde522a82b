apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres}
spec:
  serviceName: postgres
  selector: {matchLabels: {app: postgres}}
  template:
    metadata:
      labels: {app: postgres}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: main
          image: postgres:17
          args: [-c, max_connections=250]
          env:
            # Not the volume's root, which this user doesn't own.
            - {name: PGDATA, value: /var/lib/postgresql/data/cluster}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: evidesk, key: POSTGRES_PASSWORD}}
            - name: EVIDESK_DATABASE_PASSWORD
              valueFrom: {secretKeyRef: {name: evidesk, key: EVIDESK_DATABASE_PASSWORD}}
            - name: MLFLOW_DATABASE_PASSWORD
              valueFrom: {secretKeyRef: {name: evidesk, key: MLFLOW_DATABASE_PASSWORD}}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          # Over TCP, on which the image's first, temporary server doesn't listen.
          readinessProbe:
            exec: {command: [pg_isready, --host=127.0.0.1, --username=postgres]}
            timeoutSeconds: 5
          ports:
            - {name: postgres, containerPort: 5432}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: sockets, mountPath: /var/run/postgresql}
            - {name: scratch, mountPath: /tmp}
            # Parallel queries need more than the default 64 MB.
            - {name: shared-memory, mountPath: /dev/shm}
            - {name: databases, mountPath: /docker-entrypoint-initdb.d, readOnly: true}
      volumes:
        - {name: sockets, emptyDir: {}}
        - {name: scratch, emptyDir: {}}
        - {name: shared-memory, emptyDir: {medium: Memory, sizeLimit: 512Mi}}
        - {name: databases, configMap: {name: postgres}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata: {name: postgres}
spec:
  selector: {app: postgres}
  ports:
    - {name: postgres, port: 5432, targetPort: postgres}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: postgres}
spec:
  podSelector: {matchLabels: {app: postgres}}
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app
                operator: In
                values: [gateway, predictor, ingest, ingest-slow, encode-slow, train, train-slow, registry, migrate, mlflow]
      ports: [{port: postgres}]
