# The volume holds nightly.toml, the files that it names, and the output.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: soie
spec:
  schedule: "30 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 72000
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: soie
              image: REGISTRY/soie:cpu
              command: [soie, run, --config, /srv/soie/nightly.toml]
              resources:
                requests: {cpu: "4", memory: 8Gi}
              volumeMounts:
                - {name: data, mountPath: /srv/soie}
          volumes:
            - name: data
              persistentVolumeClaim: {claimName: soie}
