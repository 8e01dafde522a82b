# Checkpoints and downloads go to the volume, so a pod that is replaced resumes.
apiVersion: batch/v1
kind: CronJob
metadata: {name: pretrain-bilstm}
spec:
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        metadata:
          labels: {app: pretrain}
        spec:
          containers:
            - name: main
              args: [evidesk, pretrain, bilstm-pre, $(PRETRAINING_CORPUS), --out=/work/bilstm-pre]
              env:
                - {name: HF_HOME, value: /work/huggingface}
                - name: EVIDESK_GLOVE
                  valueFrom: {configMapKeyRef: {name: jobs, key: PRETRAINING_GLOVE}}
              resources:
                requests: {cpu: 1, memory: 2Gi}
                limits: {cpu: 2, memory: 4Gi}
              volumeMounts:
                - {name: work, mountPath: /work}
          volumes:
            - {name: work, persistentVolumeClaim: {claimName: work}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: pretrain-bert}
spec:
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        metadata:
          labels: {app: pretrain}
        spec:
          containers:
            - name: main
              args: [evidesk, pretrain, bert, $(PRETRAINING_CORPUS), --out=/work/bert]
              env:
                - {name: HF_HOME, value: /work/huggingface}
              resources:
                requests: {cpu: 2, memory: 6Gi}
                limits: {cpu: 4, memory: 10Gi}
              volumeMounts:
                - {name: work, mountPath: /work}
          volumes:
            - {name: work, persistentVolumeClaim: {claimName: work}}
