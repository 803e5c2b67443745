import { expect, test } from "vitest";
import { rulesOf } from "@/lib/testing/rule-sets";
import { riskOf } from "./risk";
import { selectRules } from "./select";

const AGENTS = `## Certificates
Renew them with certbot.
## Logs
They rotate each night.
## Queues
Drain one worker at a time.
## 数据库备份
每晚导出一次。
`;
const select = (task, files = {}, similarities = undefined) =>
  selectRules(rulesOf({ "AGENTS.md": AGENTS, ...files }), task, similarities);

test("with no mapping, the task's words choose the sections, in Chinese too", () => {
  expect(select("renew the certificate")).toEqual({
    via: "lexical",
    risk: "medium",
    sectionIds: ["certificates"],
    relatedIds: [],
  });
  expect(select("请检查昨天的备份").sectionIds).toEqual(["数据库备份"]);
  expect(select("water the plants").sectionIds).toEqual([]);
});

test("embeddings add what shares no word, and what both find comes first", () => {
  expect(select("TLS expires", {}, [0.7, 0.4, 0.42, 0.38])).toMatchObject({
    via: "lexical+semantic",
    sectionIds: ["certificates"],
  });
  expect(select("logs queues", {}, [0.72, 0.1, 0.7, 0.1]).sectionIds[0]).toBe("queues");
  expect(select("logs", {}, [0.9]).via).toBe("lexical");
});

test("a mapping decides by a type's name or keywords, and may state the risk", () => {
  const files = {
    "priority_mapping.yaml": `
      always: Certificates
      log_cleanup: [Queues, Logs]
      backup_ops: {keywords: [快照], risk: low, sections: 数据库备份}`,
  };
  expect(select("clean up the logs", files)).toEqual({
    taskType: "log_cleanup",
    via: "mapping",
    risk: "high",
    sectionIds: ["queues", "logs", "certificates"],
    relatedIds: [],
  });
  expect(select("trim logs", files).taskType).toBe("log_cleanup");
  expect(select("back up the shop", files).taskType).toBe("backup_ops");
  expect(select("删除旧快照", files)).toMatchObject({ taskType: "backup_ops", risk: "low" });
  expect(select("clean up the certificates", files).via).toBe("lexical");
});

test("every section that a task names is its own, beside a path or a mapping too", () => {
  const topics = ["Mail", "Cron", "Swap", "Firewall", "Kernel", "Proxy", "Printers"];
  const paths = "## Layout\n`/srv/shop/releases/current/tmp` holds shop releases.\n";
  const named = topics.map((it) => `## ${it}\nGo slowly.\n`).join("");
  const files = { "AGENTS.md": AGENTS + paths + named };
  const mapped = { ...files, "priority_mapping.yaml": "audit: [Logs]" };
  const ids = expect.arrayContaining(topics.map((it) => it.toLowerCase()));
  const task = `audit ${topics.join(", ")}`;
  expect(select(task, files).sectionIds).toEqual(ids);
  expect(select(`${task} in /srv/shop/releases/current/tmp`, files).sectionIds).toEqual(ids);
  expect(select(`${task} and each worker`, mapped)).toMatchObject({
    via: "mapping",
    sectionIds: ids,
    relatedIds: ["queues"],
  });
});

test("a file named after a task type is that type's rules", () => {
  const files = { "deployment_v1.md": "Old.", "deployment_v2.md": "## Canary\nOne host first." };
  expect(select("deploy the shop", files)).toMatchObject({
    taskType: "deployment",
    sectionIds: ["deployment/canary"],
  });
});

test("rules for any task are chosen whatever its words", () => {
  const general = "## General rules\nAlways explain.\n## Mail\n!IMPORTANT Go slowly.";
  expect(select("logs", { "AGENTS.md": AGENTS + general }).sectionIds).toEqual([
    "logs",
    "general-rules",
    "mail",
  ]);
});

test.each([
  ["delete old dumps", "high"],
  ["check the disk, then wipe tmp", "high"],
  ["清理日志", "high"],
  ["restart nginx", "medium"],
  ["check nginx and restart it", "medium"],
  ["frobnicate", "medium"],
  ["how full is the disk?", "low"],
  ["查看磁盘", "low"],
])("%s is of %s risk", (task, risk) => {
  expect(riskOf(task)).toBe(risk);
});
