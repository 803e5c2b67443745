apiVersion: v1
kind: Service
metadata:
  name: belay
spec:
  selector: { app.kubernetes.io/name: belay }
  ports:
    - { name: dashboard, port: 7420 }
    - { name: webhook, port: 8443 }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: belay
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 10Gi }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: belay
spec:
  # SQLite takes one process.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: belay }
  template:
    metadata:
      labels: { app.kubernetes.io/name: belay }
    spec:
      serviceAccountName: belay
      # Its variables would be named BELAY_PORT and the like.
      enableServiceLinks: false
      # Lets a running command finish. Keep this over its time limit.
      terminationGracePeriodSeconds: 660
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: belay
          image: belay
          args:
            - operator
            - --host=0.0.0.0
            - --json-logs
            # Where people open the dashboard. This one suits `kubectl port-forward`.
            - --public-url=http://localhost:7420
            # What your rules call this cluster, among an environment's `contexts`.
            - --context=in-cluster
          env:
            # A folder of its own, since Belay must own it and the volume's root is root's.
            - { name: BELAY_DATA, value: /data/belay }
          ports:
            - { name: dashboard, containerPort: 7420 }
            - { name: webhook, containerPort: 8443 }
          # An upgrade first makes a backup and migrates.
          startupProbe:
            httpGet: { path: /api/health, port: dashboard }
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /api/health, port: dashboard }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: webhook, scheme: HTTPS }
            periodSeconds: 3
            timeoutSeconds: 3
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: belay }
        - name: tmp
          emptyDir: {}
