import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { openIncidents } from "@/lib/testing/incidents";
import { hasMonitoring, startAlertmanager } from "@/lib/testing/monitoring";
import { soon } from "@/lib/testing/notifying";
import { startReceiver } from "@/lib/testing/receiver";
import { receiveAlerts } from "./receive";

/** Several of the test Alertmanager's group intervals. */
const FLUSHES_MS = 3000;

test.skipIf(!hasMonitoring())(
  "the real Alertmanager never reports a silenced alert's end, and its return is a new incident",
  { timeout: 60_000 },
  async () => {
    const { ctx, view } = await openIncidents();
    const receiver = await startReceiver();
    const folder = mkdtempSync(join(tmpdir(), "belay-alertmanager-"));
    const alertmanager = await startAlertmanager(folder, receiver.url, "key");
    onTestFinished(async () => {
      await Promise.all([alertmanager.close(), receiver.close()]);
      rmSync(folder, { recursive: true });
    });
    async function call(method: string, path: string, body?: object): Promise<string> {
      const headers = { "content-type": "application/json" };
      const url = `${alertmanager.url}/api/v2/${path}`;
      const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
      expect(response.status).toBe(200);
      return response.text();
    }
    const labels = { alertname: "DiskFull", query: "x ".repeat(1500) };
    const starts = () => new Set(receiver.payloads().map(({ alerts }) => alerts[0].startsAt));

    await call("POST", "alerts", [{ labels }]);
    await soon(() => expect(starts().size).toBe(1));
    const silence = await call("POST", "silences", {
      ...{ startsAt: new Date(), endsAt: new Date(Date.now() + 60_000) },
      ...{ createdBy: "test", comment: "work on the disk" },
      matchers: [{ name: "alertname", value: "DiskFull", isRegex: false }],
    });
    await call("POST", "alerts", [{ labels, endsAt: new Date() }]);
    await setTimeout(FLUSHES_MS);
    await call("DELETE", `silence/${JSON.parse(silence).silenceID}`);
    await setTimeout(FLUSHES_MS);
    await call("POST", "alerts", [{ labels }]);
    await soon(() => expect(starts().size).toBe(2));

    expect(receiver.payloads().map(({ status }) => status)).not.toContain("resolved");
    for (const webhook of receiver.payloads()) await receiveAlerts(ctx, webhook);
    expect([await view(1), await view(2)]).toMatchObject([{ status: "resolved" }, { firing: 1 }]);
  },
);
