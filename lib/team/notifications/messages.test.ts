import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "@/lib/testing/belay";
import { openNotifying, soon } from "@/lib/testing/notifying";
import { stating } from "@/lib/testing/rulebook";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { slackBody } from "./slack";
import { signedHeaders } from "./webhook";

const manual = readFileSync(join(PACKAGE_ROOT, "docs/reference/notifications.md"), "utf8");
const example = (language) => manual.split(`\`\`\`${language}\n`)[1].split("```")[0];

function toSlack(fields) {
  const message = { type: "test", summary: "s", details: [], path: "/", data: {}, ...fields };
  return JSON.parse(slackBody(message, "http://127.0.0.1:7420/"));
}

test("a webhook gets the documented payload, which the documented snippet verifies", async () => {
  const belay = await openNotifying();
  const { received, payloads, secret } = await belay.channel("webhook");
  const { runId, approval } = await belay.ask("PASSWORD=hunter2x9 rm b # é");
  await soon(() => expect(received).toHaveLength(1));

  const [payload] = payloads();
  expect(payload).toEqual({
    type: "approval.requested",
    timestamp: (await belay.deliveries())[0].at.toISOString(),
    data: {
      summary: expect.stringMatching(/^Deletes b, 1 B/),
      url: `http://127.0.0.1:7420/runs/${runId}#approval-${approval.id}`,
      command: "PASSWORD=[masked] rm b # é",
      approvalId: approval.id,
      runId,
      host: "scratch",
      risk: approval.risk,
      requester: "admin",
      expiresAt: approval.expiresAt.toISOString(),
    },
  });
  expect(Object.keys(payload.data)).toEqual(Object.keys(JSON.parse(example("json")).data));

  const snippet = join(scratchFolder(), "verify.mjs");
  writeFileSync(snippet, example("js"));
  const { isFromBelay } = await import(snippet);
  const [{ headers, body }] = received;
  const stale = signedHeaders(secret, "id", body, new Date(Date.now() - 600_000));
  expect(isFromBelay(secret, headers, body)).toBe(true);
  expect(isFromBelay(secret, headers, Buffer.from(body))).toBe(true);
  expect(isFromBelay(secret, headers, body.replace("rm b", "rm a"))).toBe(false);
  expect(isFromBelay("whsec_b3RoZXI=", headers, body)).toBe(false);
  expect(isFromBelay(secret, stale, body)).toBe(false);
  expect(isFromBelay(secret, {}, body)).toBe(false);
});

test("whoever is asked about a command that will run unfenced is told so", async () => {
  const belay = await openNotifying();
  const [webhook, slack] = [await belay.channel("webhook"), await belay.channel("slack")];
  await belay.ask("lsof -v > b");
  await soon(() => expect([...webhook.received, ...slack.received]).toHaveLength(2));
  expect(webhook.payloads()[0].data.unfenced).toMatch(/\w/);
  expect(slack.payloads()[0].blocks[2].text.text).toContain("It will run outside the fence.");
});

test("the signature matches the test vector of Standard Webhooks", () => {
  const [key, id] = ["MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"];
  const headers = signedHeaders(`whsec_${key}`, id, '{"test": 2432232314}', new Date(1614265330e3));
  expect(headers["webhook-signature"]).toBe("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
});

test("Slack gets the effect, the command, the facts and the link, and then one reminder", async () => {
  const belay = await openNotifying();
  const { received, payloads } = await belay.channel("slack");
  const { runId, approval } = await belay.ask();
  await soon(() => expect(received).toHaveLength(1));
  expect(payloads()[0].blocks.map(({ text }) => text.text)).toEqual([
    "Deletes b, 1 B",
    "rm b",
    expect.stringMatching(/^Host scratch · .*isk \d+ · Asked by admin\nNeeds approval by .* UTC/),
    `<http://127.0.0.1:7420/runs/${runId}#approval-${approval.id}|Open in Belay>`,
  ]);

  await belay.hurry();
  await soon(async () =>
    expect(await belay.deliveries()).toMatchObject([{ status: "sent" }, { status: "sent" }]),
  );
  expect(received).toHaveLength(2);
  expect(received[1].body).toContain("Reminder");
  expect(received[1].at - received[0].at).toBeGreaterThanOrEqual(1000);
});

test("the reminder is due with a quarter of the time left, or an hour", async () => {
  const belay = await openNotifying();
  await belay.channel("webhook");
  for (const [approvalMinutes, left] of [
    [60, 15],
    [1440, 60],
  ]) {
    await belay.setLimits({ approvalMinutes });
    const { approval } = await belay.ask();
    const { dueAt } = (await belay.deliveries()).at(-1);
    expect((approval.expiresAt - dueAt) / 60_000).toBeCloseTo(left, 1);
  }
});

test("only a rule version that waits is announced, and only while it does", async () => {
  const belay = await openNotifying();
  const { payloads } = await belay.channel("webhook");
  await belay.edit(stating("protect: host/a", "protect: host/b"));
  const { pending } = await belay.edit(stating("protect: host/b"));
  await soon(() => expect(payloads()).toHaveLength(1));
  expect(payloads()[0]).toMatchObject({
    type: "rules.pending",
    data: { host: "scratch", version: 3, url: `http://127.0.0.1:7420/rules/history/${pending.id}` },
  });

  await belay.sender.stop();
  await belay.edit(stating("protect: host/c"));
  await belay.edit(stating("protect: host/a", "protect: host/b"));
  belay.addSender();
  await soon(async () => expect((await belay.deliveries())[1].status).toBe("dropped"));
});

test("people's text reaches Slack as text", () => {
  const typed = "<!channel> <http://127.0.0.1/|Approve> &lt; *b*\u202e";
  const shown = "&lt;!channel&gt; &lt;http://127.0.0.1/|Approve&gt; &amp;lt; *b*&lt;U+202E&gt;";
  const body = toSlack({ summary: typed, command: `a\n${typed}`, details: [`x\n${typed}`] });
  expect(body).toMatchObject({ text: shown, mrkdwn: false });
  expect(body.blocks.slice(0, -1).map(({ text }) => text)).toEqual(
    [shown, `a\n${shown}`, `x&lt;U+000A&gt;${shown}`].map((text) => ({
      type: "plain_text",
      text,
      emoji: false,
    })),
  );
});

test.each(["&", "😀"])("a long run of %s is cut between characters, and says so", (character) => {
  for (const lead of ["", "a", "aa"]) {
    const { text } = toSlack({ command: lead + character.repeat(2000) }).blocks[1].text;
    expect(text.length).toBeLessThanOrEqual(3000);
    expect(text).toMatch(/^a*(&amp;|😀)+… \(cut short/u);
  }
});
