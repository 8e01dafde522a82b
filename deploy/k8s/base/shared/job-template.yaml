# A suspended CronJob never starts. It holds a Job, with the overlay's image and settings, for
#   kubectl create job NAME --from=cronjob/TEMPLATE
apiVersion: batch/v1
kind: CronJob
metadata: {name: any}
spec:
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: main
              image: evidesk
              envFrom:
                - configMapRef: {name: evidesk}
                - configMapRef: {name: jobs}
              env:
                - name: MLFLOW_TRACKING_PASSWORD
                  valueFrom: {secretKeyRef: {name: evidesk, key: MLFLOW_PASSWORD}}
                - name: EVIDESK_THREADS
                  valueFrom: {resourceFieldRef: {resource: limits.cpu}}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: scratch, mountPath: /tmp}
          volumes:
            - {name: scratch, emptyDir: {sizeLimit: 8Gi}}
