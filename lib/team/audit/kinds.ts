/** Events are grouped by what comes before the dot in their type. `other` takes the rest. */
export const KINDS = {
  runs: { label: "Runs", prefixes: ["run", "step"] },
  planning: { label: "Model and planning", prefixes: ["model", "prompt", "plan", "context"] },
  guard: { label: "Guard and waivers", prefixes: ["guard", "retry", "rule"] },
  approvals: { label: "Approvals", prefixes: ["approval", "grant"] },
  tiers: { label: "Verify and Review", prefixes: ["opinion", "review", "verifier"] },
  execution: { label: "Execution and undo", prefixes: ["execution", "undo"] },
  rules: { label: "Rules", prefixes: ["rules"] },
  incidents: { label: "Incidents", prefixes: ["incident", "alert", "analysis", "emergency"] },
  attention: { label: "Attention", prefixes: ["attention"] },
  settings: { label: "Hosts and settings", prefixes: ["host", "settings", "pause", "channel"] },
  data: { label: "Backups and retention", prefixes: ["data"] },
  budget: { label: "Budget and prices", prefixes: ["budget"] },
  people: { label: "People and keys", prefixes: ["user", "link", "key"] },
  other: { label: "Other", prefixes: [] },
} satisfies Record<string, { label: string; prefixes: string[] }>;

export type Kind = keyof typeof KINDS;
