import { describe, expect, test } from "vitest";
import { rulesOf } from "@/lib/testing/rule-sets";
import { readSettings } from "./read";
import { weightsFor } from "./weights";

const FILES = {
  "AGENTS.md":
    "# Ops\n## 1. Log retention\nA.\n## Disk: first aid\nB.\n### Inodes\nC.\n## [必读]安全边界\nD.",
  "deploy_v2.md": "## Rollout\nE.",
};
const mappingOf = (text) =>
  readSettings(rulesOf({ ...FILES, "priority_mapping.yaml": text })).mapping;
const weightsOf = (text, task = {}, model = undefined) => {
  const { weights } = readSettings(rulesOf({ ...FILES, "attention_weights.yaml": text }));
  return Object.values(weightsFor(weights, { risk: "medium", ...task }, model)).map((it) =>
    Number(it.toFixed(4)),
  );
};

describe("priority_mapping.yaml", () => {
  test.each([
    "log_cleanup: [Log retention, Rollout]",
    "```yaml\nlog_cleanup: Log retention, deploy_v2.md.\n```",
    "Log Cleanup: log-retention, deploy/rollout",
    "log-cleanup：［Log retention，deploy_v2.md］",
    "logCleanup:\n\t- ## 1. Log retention\n\t- deploy_v1.md",
    "version: 1\ntasks:\n  log_cleanup:\n    priority: 1\n    Sections: [AGENTS.md#log-retention, deploy]",
    "- task: log_cleanup\n  sections:\n    - section: R1\n    - file: ./deploy_v2.md",
    "log_cleanup:\n  optional: Rollout\n  required: “LOG RETENTION”",
  ])("%j", (text) => {
    expect(mappingOf(text).taskTypes).toEqual([
      { name: "log_cleanup", keywords: [], sectionIds: ["log-retention", "deploy/rollout"] },
    ]);
  });

  test("a heading may hold a colon or a marker, and includes those below it", () => {
    expect(mappingOf("always:\n  - Disk: first aid\ndefault: 安全边界")).toEqual({
      taskTypes: [],
      always: ["disk-first-aid", "inodes"],
      otherwise: ["安全边界"],
    });
  });

  test.each([
    ["a:\n  - Rollout\n  - Old logs", /line 3: no section is called "Old logs".*Log retention/],
    ["a: ['???']", /line 1: no section is called/],
    ["a:\n  sectons: [Rollout]", /line 2: "sectons" is not a key/],
    ["a:\n  risk: grave", /line 2: "grave" is not a risk/],
    ["a: Rollout\nA: Inodes", /line 2: "A" is already on line 1/],
    ["a:", /line 1: "a" names no section/],
    ["a: [Rollout\nb: c", /line 2: this is not valid YAML/],
    ["a: &loop [*loop]", /line 1: .*repeats itself/],
    ["just words", /line 1: keys are expected/],
  ])("%j is refused", (text, message) => {
    expect(() => mappingOf(text)).toThrow(message);
    expect(() => mappingOf(text)).toThrow("/ops/priority_mapping.yaml");
  });
});

describe("attention_weights.yaml", () => {
  test("without one, the built-in profiles apply", () => {
    expect(weightsOf("")).toEqual([0.7, 0.3, 0.8, 3]);
    expect(weightsOf("", { risk: "high" })).toEqual([0.85, 0.15, 0.9, 3]);
    expect(weightsOf("", { risk: "high", taskType: "backup_ops" })).toEqual([0.6, 0.2, 0.95, 3]);
  });

  test.each([
    "high_risk:\n  rules: 75%\n  examples: 25%\n  constraints: 50%",
    "High Risk:\n\tRULES: 0.75\n\tExamples: .25\n\tSafety: 0,5",
    "attention_weights:\n  highRisk: {rules: 75, examples: 25, safety: 50}",
    "high-risk：\n　　rules：７５％\n　　examples：25 %\n　　safety:50%",
    "default: &base {rules: 75%, examples: 25%}\nhigh_risk: {<<: *base, safety: 50%}",
  ])("%j", (text) => {
    expect(weightsOf(text, { risk: "high" })).toEqual([0.75, 0.25, 0.5, 3]);
  });

  test("a model's overrides win, and a share stated alone takes from the other", () => {
    const text =
      "repeats: 2\nmodels:\n  Qwen3:\n    examples: 50%\n  qwen3:8b:\n    high_risk: {repeats: 4}";
    expect(weightsOf(text, {}, "llama3:8b")).toEqual([0.7, 0.3, 0.8, 2]);
    expect(weightsOf(text, {}, "qwen3:8b")).toEqual([0.5, 0.5, 0.8, 2]);
    expect(weightsOf(text, { risk: "high" }, "qwen3:8b")).toEqual([0.5, 0.5, 0.9, 4]);
  });

  test.each([
    ["default:\n  rules: 80%\n  examples: 30%", /line 3: rules and examples add up to 110%/],
    ["default:\n  rules: 1.5", /line 2: "1.5" is not clear as rules/],
    ["default:\n  rules: -5%", /line 2: "-5%" is not clear/],
    ["default:\n  rules:", /line 2: "" is not clear/],
    ["default:\n  exmples: 5%", /line 2: "exmples" is not a key/],
    ["low_risk:\n  rules: 5%", /line 1: "low_risk" is not a key/],
    ["safety: 50%\nconstraints: 60%", /line 2: .*second value/],
    ["repeats: 0", /line 1: .*from 1 to 5/],
  ])("%j is refused", (text, message) => {
    expect(() => weightsOf(text)).toThrow(message);
  });
});
