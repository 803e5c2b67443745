apiVersion: v1
kind: Namespace
metadata:
  name: belay
  labels:
    pod-security.kubernetes.io/enforce: restricted
