apiVersion: v1
kind: ServiceAccount
metadata:
  name: belay
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: belay
rules:
  - apiGroups: [belay.internal]
    resources: [rulesets, tasks]
    verbs: [get, list, watch]
  - apiGroups: [belay.internal]
    resources: [rulesets/status, tasks/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: belay
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: belay }
subjects:
  - { kind: ServiceAccount, name: belay }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: belay
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [belay]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: belay
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: belay }
subjects:
  - { kind: ServiceAccount, name: belay }
