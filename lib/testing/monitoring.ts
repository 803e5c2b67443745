// Real Prometheus and Alertmanager, on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Loopback, serveLoopback } from "./loopback";

const NAMES = {
  prometheus: ["prometheus"],
  alertmanager: ["alertmanager", "prometheus-alertmanager"],
};

function find(program: keyof typeof NAMES): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = folders.flatMap((folder) => NAMES[program].map((name) => join(folder, name)));
  return paths.find((path) => existsSync(path));
}

export function hasMonitoring(): boolean {
  return Boolean(find("prometheus") && find("alertmanager"));
}

/** Scrapes `target` every second, and sends `DiskFull` while `disk_used_percent` is over 90. */
export function startPrometheus(folder: string, target: string, alertmanager?: string) {
  const rules = join(folder, "rules.yml");
  const rule = {
    alert: "DiskFull",
    expr: "disk_used_percent > 90",
    labels: { severity: "critical" },
    annotations: { summary: "The disk is {{ $value }}% full" },
  };
  writeFileSync(rules, JSON.stringify({ groups: [{ name: "disk", rules: [rule] }] }));
  const at = (url: string) => [{ targets: [new URL(url).host] }];
  const config = {
    global: { scrape_interval: "1s", evaluation_interval: "1s" },
    rule_files: [rules],
    scrape_configs: [{ job_name: "node", static_configs: at(target) }],
    alerting: { alertmanagers: alertmanager ? [{ static_configs: at(alertmanager) }] : [] },
  };
  return start("prometheus", folder, config, (data) => [`--storage.tsdb.path=${data}`]);
}

export function startAlertmanager(folder: string, webhook: string, key: string) {
  const http_config = { authorization: { credentials: key } };
  const config = {
    route: { receiver: "belay", group_wait: "0s", group_interval: "1s", repeat_interval: "5s" },
    receivers: [{ name: "belay", webhook_configs: [{ url: webhook, http_config }] }],
  };
  return start("alertmanager", folder, config, (data) => [
    `--storage.path=${data}`,
    "--cluster.listen-address=",
  ]);
}

async function start(
  program: keyof typeof NAMES,
  folder: string,
  config: object,
  optionsFor: (dataFolder: string) => string[],
): Promise<Loopback> {
  const own = mkdtempSync(join(folder, program));
  writeFileSync(join(own, "config.yml"), JSON.stringify(config));
  const { url, close } = await serveLoopback(() => undefined);
  await close();
  const child = spawn(find(program)!, [
    `--config.file=${join(own, "config.yml")}`,
    `--web.listen-address=${new URL(url).host}`,
    ...optionsFor(join(own, "data")),
  ]);
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  while (!(await fetch(`${url}/-/ready`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`${program} did not start:\n${log}`);
    await setTimeout(100);
  }
  return {
    url,
    async close() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
