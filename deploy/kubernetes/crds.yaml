apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rulesets.belay.internal
spec:
  group: belay.internal
  scope: Namespaced
  names: { kind: RuleSet, plural: rulesets, categories: [belay] }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns:
        - { name: Ready, type: string, jsonPath: ".status.conditions[0].status" }
        - { name: Reason, type: string, jsonPath: ".status.conditions[0].reason" }
        - { name: Version, type: integer, jsonPath: .status.version }
        - { name: Enforced, type: integer, jsonPath: .status.enforcedCount }
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
        - { name: Link, type: string, jsonPath: .status.link, priority: 1 }
      schema:
        openAPIV3Schema:
          description: An AGENTS.md, and the service accounts that it governs. It counts only in Belay's namespace.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [serviceAccounts]
              x-kubernetes-validations:
                - rule: has(self.rules) != has(self.configMap)
                  message: Give either rules or configMap.
              properties:
                rules:
                  description: The text of the AGENTS.md.
                  type: string
                  minLength: 1
                configMap:
                  description: A ConfigMap in this namespace that holds the text.
                  type: object
                  required: [name]
                  properties:
                    name:
                      { type: string, maxLength: 253, pattern: "^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$" }
                    key: { type: string, default: AGENTS.md }
                serviceAccounts:
                  description: Those whose requests are judged. The list can only grow.
                  type: array
                  minItems: 1
                  maxItems: 100
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [namespace, name]
                  x-kubernetes-validations:
                    - rule: oldSelf.all(was, self.exists(it, it.name == was.name && it.__namespace__ == was.__namespace__))
                      message: An edit cannot free an account from its rules. Delete the RuleSet, and make it again.
                  items:
                    type: object
                    required: [namespace, name]
                    properties:
                      namespace: { type: string, maxLength: 63, pattern: "^[a-z0-9-]+$" }
                      name: { type: string, maxLength: 253, pattern: "^[a-z0-9.-]+$" }
            status:
              type: object
              properties:
                observedGeneration: { type: integer }
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: { type: string }
                      status: { type: string, enum: ["True", "False", Unknown] }
                      reason: { type: string }
                      message: { type: string }
                      observedGeneration: { type: integer }
                      lastTransitionTime: { type: string, format: date-time }
                version: { type: integer, description: The version in force. }
                pendingVersion: { type: integer, description: A version that waits for an admin. }
                link: { type: string }
                enforcedCount: { type: integer }
                enforced:
                  description: The first 100 statements.
                  type: array
                  items:
                    type: object
                    properties:
                      line: { type: integer }
                      meaning: { type: string }
                errors:
                  type: array
                  items:
                    type: object
                    properties:
                      line: { type: integer }
                      message: { type: string }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tasks.belay.internal
spec:
  group: belay.internal
  scope: Namespaced
  names: { kind: Task, plural: tasks, categories: [belay] }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns:
        - { name: Host, type: string, jsonPath: .spec.host }
        - { name: Phase, type: string, jsonPath: .status.phase }
        - { name: Link, type: string, jsonPath: .status.link }
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
      schema:
        openAPIV3Schema:
          description: One run on one of Belay's hosts. It counts only in Belay's namespace.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [host]
              x-kubernetes-validations:
                - rule: has(self.task) != has(self.command)
                  message: Give either task or command.
                - rule: self == oldSelf
                  message: A Task runs once, and cannot be changed. Make a new one.
              properties:
                host: { type: string, maxLength: 40, description: Its name in Belay. }
                task: { type: string, maxLength: 20000, description: A goal for the planner. }
                command: { type: string, maxLength: 20000, description: A shell command. }
            status:
              type: object
              properties:
                observedGeneration: { type: integer }
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: { type: string }
                      status: { type: string, enum: ["True", "False", Unknown] }
                      reason: { type: string }
                      message: { type: string }
                      observedGeneration: { type: integer }
                      lastTransitionTime: { type: string, format: date-time }
                phase:
                  type: string
                  enum:
                    [Pending, Running, AwaitingApproval, NeedsPerson, Succeeded, Failed, Stopped]
                run: { type: integer }
                link: { type: string, description: The run or the approval that it waits for. }
