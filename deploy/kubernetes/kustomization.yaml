apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: belay
resources: [namespace.yaml, crds.yaml, rbac.yaml, webhook.yaml, operator.yaml]
images:
  # Build it from deploy/Dockerfile, push it to your registry, and name it here.
  - name: belay
    newName: belay
    newTag: latest
