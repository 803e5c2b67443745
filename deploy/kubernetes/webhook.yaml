# The operator fills this in, with its certificate and the accounts that RuleSets name.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: belay
