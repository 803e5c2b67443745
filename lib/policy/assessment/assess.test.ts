import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openIncident } from "@/lib/operations/incidents";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { replayDraft } from "./replay";

test("only an open incident that an alert or a person began lifts a rule", async () => {
  const { ctx, admin, host, verdict } = await openRulebook(
    stating("forbid: rm\n  unless: incident"),
  );
  expect(await verdict("rm a")).toBe("deny");
  const id = await openIncident(ctx, admin, {
    title: "Down",
    severity: "critical",
    hostId: host.id,
  });
  expect(await verdict("rm a")).toBe("ask");
  for (const data of [{ origin: "breach" }, { origin: "alert", resolvedAt: new Date() }]) {
    await ctx.db.incident.update({ where: { id }, data });
    expect(await verdict("rm a")).toBe("deny");
  }
});

test("a host's path rules hold for a command that reaches it from another", async () => {
  const { ctx, verdict } = await openRulebook(stating("forbid: reboot"));
  const rulesFile = join(scratchFolder(), "AGENTS.md");
  writeFileSync(rulesFile, stating("protect: /srv/ledger"));
  await ctx.db.host.create({
    data: { name: "books", kind: "ssh", address: "me@books.example", cwd: "/srv", rulesFile },
  });
  expect(await verdict("ssh books rm /srv/ledger/a")).toBe("deny");
  expect(await verdict("ssh root@Books.example 'echo > /srv/ledger/a'")).toBe("deny");
  expect(await verdict("ssh other rm /srv/ledger/a")).toBe("ask");
  expect(await verdict("ssh books ls /srv/ledger")).toBe("allow");
});

test("a draft is tried on past commands, and nothing is saved", async () => {
  const { ctx, admin, host, command, ended, verdict } = await openRulebook(
    stating("protect: host/a"),
  );
  for (const text of ["rm a", "ls"]) await ended(await command(text, host.id));
  const draft = { hostId: host.id, file: host.rulesFile, text: stating("forbid: ls") };
  expect((await replayDraft(ctx, admin, draft)).changed).toMatchObject([
    { command: "ls", before: "allow", after: "deny" },
    { command: "rm a", before: "deny", after: "ask" },
  ]);
  expect(await verdict("ls")).toBe("allow");
});
