# Corpora, word vectors and pre-training's checkpoints. Only Jobs mount it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: work}
spec:
  # With ReadWriteMany, if the cluster has it, an evaluation's shards can run on several nodes at once.
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
# Holds the volume for an hour, for `kubectl cp`.
apiVersion: batch/v1
kind: CronJob
metadata: {name: inputs}
spec:
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        metadata:
          labels: {app: inputs}
        spec:
          containers:
            - name: main
              args: [sleep, "3600"]
              resources:
                requests: {cpu: 50m, memory: 32Mi}
                limits: {cpu: 1, memory: 256Mi}
              volumeMounts:
                - {name: work, mountPath: /work}
          volumes:
            - {name: work, persistentVolumeClaim: {claimName: work}}
