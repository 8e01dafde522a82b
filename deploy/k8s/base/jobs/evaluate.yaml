# Shards leave their results in MLflow, where a replaced pod finds its own and the report finds all.
apiVersion: batch/v1
kind: CronJob
metadata: {name: evaluate}
spec:
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 4
      parallelism: 4
      backoffLimit: 8
      template:
        metadata:
          labels: {app: evaluate}
        spec:
          containers:
            - name: main
              args:
                - evidesk
                - evaluate
                - $(EVALUATION_CORPUS)
                # The number of shards is `completions`.
                - --shard=$(SHARD)/4
                - --share=$(EVALUATION_NAME)
                - --cores=$(EVIDESK_THREADS)
              env:
                - name: SHARD
                  valueFrom:
                    fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}
              resources:
                requests: {cpu: 1, memory: 2Gi}
                limits: {cpu: 1, memory: 4Gi}
              volumeMounts:
                - {name: work, mountPath: /work}
          volumes:
            - {name: work, persistentVolumeClaim: {claimName: work}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: evaluate-report}
spec:
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        metadata:
          labels: {app: evaluate}
        spec:
          containers:
            - name: main
              args: [evidesk, evaluate, --report-only, --share=$(EVALUATION_NAME)]
              resources:
                requests: {cpu: 250m, memory: 512Mi}
                limits: {cpu: 1, memory: 2Gi}
