import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { alertOf } from "@/lib/testing/alerts";
import { openIncidents } from "@/lib/testing/incidents";
import { serveLoopback } from "@/lib/testing/loopback";
import { hasMonitoring, startPrometheus } from "@/lib/testing/monitoring";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { changeIncident } from "../change";
import { openIncident } from "../respond";
import { savePrometheus } from "./prometheus";
import { refreshCharts } from "./refresh";
import { describeSeries, thin } from "./series";

async function openCharts() {
  const belay = await openIncidents();
  const { ctx, admin } = belay;
  async function chart() {
    await ctx.db.incident.updateMany({ data: { chartDueAt: new Date(0) } });
    await refreshCharts(ctx, new AbortController().signal);
    return (await belay.view()).chart;
  }
  async function chartOf(query) {
    const rest = { incidentId: 1, severity: "info", ownerId: "", hostId: "" };
    await changeIncident(ctx, admin, { ...rest, query });
    return chart();
  }
  return { ...belay, chart, chartOf };
}

test("the host's samples are saved with the incident, gaps and all, and outlive their day", async () => {
  const { ctx, admin, practice, chart } = await openCharts();
  const hostId = practice.id;
  await openIncident(ctx, admin, { title: "Full", severity: "info", hostId });
  const sample = (minutesAgo, diskPercent) => {
    return { hostId, at: new Date(Date.now() - minutesAgo * 60_000), cpuPercent: 5, diskPercent };
  };
  await ctx.db.loadSample.createMany({ data: [sample(40, 10), sample(20, 80), sample(1, 95)] });
  const { series } = await chart();
  expect(series.map(({ name, points }) => [name, points.map(([, value]) => value)])).toEqual([
    ["Disk", [80, null, 95]],
    ["CPU", [5, null, 5]],
  ]);

  await ctx.db.loadSample.deleteMany();
  await ctx.db.incident.updateMany({ data: { openedAt: new Date(Date.now() - 2 * 86_400_000) } });
  expect((await chart()).series).toEqual(series);
  expect((await ctx.db.incident.findFirst()).chartDueAt).toBeNull();
});

test("thinning keeps a step's spike and the newest value", () => {
  const points = [70, 96, 41].map((value, second) => [second * 1000, value]);
  expect(thin(points, 10_000)).toEqual(points.slice(1));
});

test.skipIf(!hasMonitoring())(
  "real Prometheus shows a spike of two seconds, explains a bad query, and may go away",
  async () => {
    const { ctx, admin, send, view, chart, chartOf } = await openCharts();
    const target = await serveLoopback((_, response) => response.end());
    const prometheus = await startPrometheus(scratchFolder(), target.url);
    onTestFinished(() => Promise.all([prometheus.close(), target.close()]));
    await savePrometheus(ctx, admin, { address: `${prometheus.url}/graph?g0.expr=up` });
    await send([alertOf("a")]);
    expect((await view()).query).toBe("disk_used_percent > 90");

    expect((await chartOf("rate(")).problem).toMatch(/says: .*parse error/);
    expect(await chartOf("vector(0) / 0")).toMatchObject({ series: [], problem: /found nothing/ });
    const spikeAt = Math.floor(Date.now() / 1000) - 60;
    for (const start of [spikeAt, spikeAt + 2, spikeAt + 4]) {
      const spike = await chartOf(`abs(vector(time() - ${start})) <= bool 1`);
      expect(describeSeries(spike.series[0])).toContain("last 0, lowest 0, highest 1");
    }
    const { series } = await chartOf("vector(42)");
    expect(series).toMatchObject([{ name: "vector(42)" }]);
    expect(new Set(series[0].points.map(([, value]) => value))).toEqual(new Set([42]));

    await prometheus.close();
    expect(await chart()).toMatchObject({
      series,
      problem: expect.stringContaining("cannot be reached"),
    });
  },
);

test("a login is sent and never shown, and what is no Prometheus is not saved", async () => {
  const { ctx, admin } = await openCharts();
  const server = await serveLoopback(async (request, response) => {
    await text(request);
    const isKnown = request.headers.authorization === `Basic ${btoa("ops:p@ss-Secret")}`;
    if (isKnown) response.end('{"status":"success","data":{"result":[]}}');
    else response.writeHead(302, { location: "/login" }).end("<html>");
  });
  onTestFinished(server.close);
  const save = (address) => savePrometheus(ctx, admin, { address });

  await expect(save(server.url)).rejects.toThrow("answered 302");
  await expect(save("ftp://localhost")).rejects.toThrow("should look like");
  await save(server.url.replace("//", "//ops:p%40ss-Secret@"));
  const stored = JSON.stringify([await ctx.db.setting.findMany(), await ctx.db.event.findMany()]);
  expect(stored).toContain(server.url);
  expect(stored).not.toContain("Secret");
});
