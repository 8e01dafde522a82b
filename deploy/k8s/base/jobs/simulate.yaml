apiVersion: batch/v1
kind: CronJob
metadata: {name: simulate}
spec:
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        metadata:
          labels: {app: simulate}
        spec:
          containers:
            - name: main
              args: [evidesk, simulate, --checkers=$(SIMULATION_CHECKERS)]
              env:
                - {name: EVIDESK_URL, value: "http://gateway:8000"}
                - name: EVIDESK_TOKEN
                  valueFrom: {secretKeyRef: {name: simulate, key: EVIDESK_TOKEN}}
              resources:
                requests: {cpu: 500m, memory: 512Mi}
                limits: {cpu: 1, memory: 2Gi}
