import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS } from "@/lib/base";
import { applyRetention } from "@/lib/operations/upkeep/retention";
import { DOLLAR, viewAgentSpend, viewSpend } from "@/lib/team/spend";
import { serveApi } from "@/lib/testing/api";
import { openBelay } from "@/lib/testing/belay";
import { cost, otlpBatch, tokens } from "@/lib/testing/otlp";

const NOW = Date.parse("2027-03-15T12:00:00Z");

async function open() {
  vi.useFakeTimers({ toFake: ["Date"], now: NOW, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { ctx, admin } = await openBelay();
  const { url, as } = await serveApi(ctx);
  const { key } = await as("agent");
  async function post(body, headers = {}, path = "/v1/metrics") {
    const response = await fetch(`${url}/otlp${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
      body,
    });
    return { status: response.status, ...(await response.json()) };
  }
  const view = (month = "2027-03") => viewAgentSpend(ctx, month);
  return {
    ctx,
    admin,
    as,
    post,
    view,
    send: (...metrics) => post(otlpBatch(metrics)),
    dollars: async (month?) => ((await view(month))?.total.nanodollars ?? 0) / DOLLAR,
  };
}

test("deltas add up once, in any order, and apart from the ledger", async () => {
  const { ctx, send, view } = await open();
  const first = [cost(0.1, { at: NOW - 1000 }), tokens("input", 7), tokens("cacheCreation", 3)];
  const second = [cost(0.2, { at: NOW }), tokens("output", 5), tokens("cacheRead", 9)];
  expect(await send(...second)).toEqual({ status: 200 });
  await Promise.all([send(...first, ...first), send(...first), send(...second)]);
  expect((await view()).total).toEqual({
    nanodollars: 300_000_000,
    inputTokens: 7,
    outputTokens: 5,
    cacheReadTokens: 9,
    cacheWriteTokens: 3,
  });
  expect((await viewSpend(ctx)).total).toEqual({ calls: 0, billed: 0, estimated: 0 });
});

test("running totals count by their rise, over repeats, restarts and a month's end", async () => {
  const { send, dollars } = await open();
  const total = (value, at, start = NOW - 9000) => cost(value, { at, start, isCumulative: true });
  const steps = [
    [[total(3, NOW + 2), total(1, NOW + 1)], 3],
    [[total(3, NOW + 2)], 3],
    [[total(2, NOW + 1)], 3],
    [[total(4, NOW + 2)], 4],
    [[total(5, NOW + 4, NOW + 3)], 9],
    [[total(1, NOW + 5, NOW + 3)], 10],
  ];
  for (const [metrics, expected] of steps) {
    await send(...metrics);
    expect(await dollars()).toBe(expected);
  }
  vi.setSystemTime("2027-04-01T00:00:01Z");
  await send(total(6, Date.now()));
  expect([await dollars(), await dollars("2027-04")]).toEqual([10, 2]);
});

test("retention drops old series and keeps the sums, and what is forgotten is not counted again", async () => {
  const { ctx, send, dollars } = await open();
  const delta = cost(1);
  const total = (value) => cost(value, { start: NOW, isCumulative: true });
  await send(delta, total(2));
  for (const [days, left] of [
    [1, 2],
    [4, 1],
    [91, 0],
  ]) {
    vi.setSystemTime(NOW + days * DAY_MS);
    await applyRetention(ctx);
    expect(await ctx.db.agentSeries.count()).toBe(left);
    await send(delta);
  }
  await send(total(2));
  await send(total(7));
  expect([await dollars(), await dollars("2027-06")]).toEqual([3, 5]);
});

test("each table adds up, names a person, and links a session that a hook has seen", async () => {
  const { ctx, admin, as, post, send, view } = await open();
  const lastSeenAt = new Date();
  const agent = { create: { client: "claude", machine: "m", user: "u", lastSeenAt } };
  const { id } = await ctx.db.agentSession.create({
    data: { agent, clientId: "seen", project: "shop", startedAt: lastSeenAt, lastSeenAt },
  });
  const of = (value, attributes) => cost(value, { attributes });
  await send(
    of(400, { "user.email": "ada@example.com", "session.id": "seen", model: "big" }),
    ...Array.from({ length: 250 }, (_, index) => of(1, { "session.id": `s${index}` })),
  );
  await post(otlpBatch([of(30, {})], { "user.name": `Bo\0\n${"o".repeat(900)}` }));
  await post(otlpBatch([of(20, {})]), {
    authorization: `Bearer ${(await as("agent", admin)).key}`,
  });

  const { people, models, sessions } = await view();
  expect(people.map(({ name }) => name)).toEqual([
    "ada@example.com",
    "the key “agent”",
    `Bo ${"o".repeat(196)}`,
    admin.name,
  ]);
  expect(models.map(({ name }) => name)).toEqual(["big", "Not named"]);
  expect(sessions[0]).toMatchObject({ href: `/agents/${id}`, note: "ada@example.com, in shop" });
  expect(sessions[1].href).toBeUndefined();
  expect(sessions.at(-1)).toMatchObject({ name: "All other sessions", nanodollars: 233 * DOLLAR });
});

test("a bad point spares the others, and a refusal names its remedy", async () => {
  const { as, post, send, dollars } = await open();
  const bad = [
    ...[-1, "NaN", "", null, {}, 1e300].map((value) => cost(value)),
    cost(1, { at: NOW + 2 * DAY_MS }),
    tokens("constructor", 1),
    { ...cost(1), sum: { ...cost(1).sum, aggregationTemporality: 0 } },
    { name: cost(1).name, gauge: {} },
  ];
  expect(await send(...bad, { name: "other" }, cost("2"))).toMatchObject({
    status: 200,
    partialSuccess: { rejectedDataPoints: "10", errorMessage: expect.stringContaining("value") },
  });
  const gzip = { "content-encoding": "gzip" };
  expect(await post(gzipSync(otlpBatch([cost(3)])), gzip)).toEqual({ status: 200 });

  const many = { ...cost(1), sum: { dataPoints: Array(10_001).fill({}) } };
  const refusals = [
    [401, "key is missing", "{}", { authorization: "" }],
    [403, "role is admin", "{}", { authorization: `Bearer ${(await as("admin")).key}` }],
    [400, "PROTOCOL to http/json", "x", { "content-type": "application/x-protobuf" }],
    [400, "COMPRESSION to gzip", "x", { "content-encoding": "zstd" }],
    [404, "only metrics", "{}", {}, "/v1/logs"],
    [400, "not valid gzip", "{}", gzip],
    [400, "not valid JSON", "{"],
    [400, "must be an object", "null"],
    [400, "resourceMetrics must be a list", '{"resourceMetrics":[null]}'],
    [400, "$1,000,000.00", otlpBatch([cost(999_999)])],
    [413, "Unpacked", gzipSync(Buffer.alloc(5_000_000)), gzip],
    [413, "over the limit", Buffer.alloc(5_000_000)],
    [413, "10,000 points", otlpBatch([many])],
  ];
  for (const [status, words, ...request] of refusals)
    expect(await post(...request)).toEqual({ status, message: expect.stringContaining(words) });
  expect(await dollars()).toBe(5);
});
