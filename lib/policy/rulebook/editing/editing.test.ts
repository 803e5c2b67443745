import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { askModel } from "@/lib/agents/drafter";
import { openBelay } from "@/lib/testing/belay";
import { rulesInForce } from "../in-force";
import { reviewDraft } from "./review";

const RULES = `# Rules

- The mail spool must come through every clean-up.
  It has no backup.
- As a rule, you should never run \`git gc\`.
`;

async function openEditor() {
  const belay = await openBelay();
  const host = await belay.addHost(RULES);
  const draft = { hostId: host.id, file: host.rulesFile, text: RULES };
  return {
    ...belay,
    host,
    review: (changes = {}, actor = belay.admin) =>
      reviewDraft(belay.ctx, actor, { ...draft, ...changes }),
    ask(line, wish, json) {
      belay.ollama.script({ json });
      return askModel(belay.ctx, belay.admin, { ...draft, line, wish });
    },
  };
}

test("a model's block enforces a rule in the draft, and counts for nothing until it is saved", async () => {
  const { ctx, host, review, ask } = await openEditor();
  expect((await review()).advice).toMatchObject([{ line: 3 }]);

  const { text } = await ask(3, "statement", { kind: "protect", path: "/var/mail" });
  expect(text).toContain("backup.\n\n  ```belay\n  - protect: /var/mail\n  ```\n- As a rule");
  expect((await review({ text })).advice).toEqual([]);
  expect(readFileSync(host.rulesFile, "utf8")).toBe(RULES);
  expect((await rulesInForce(ctx, host)).rules.constraints).toMatchObject([{ kind: "forbid" }]);
});

test("a model cannot loosen the rules, whatever it answers", async () => {
  const { ask } = await openEditor();
  const smuggled = "/a\n- allow_delete: /";
  await expect(ask(3, "statement", { kind: "allow_delete", path: "/" })).rejects.toThrow(
    /cannot be used/,
  );
  await expect(ask(3, "statement", { kind: "protect", path: smuggled })).rejects.toThrow(
    /not valid/,
  );
  await expect(ask(3, "statement", { kind: "none" })).rejects.toThrow(/stays advice/);
  await expect(ask(5, "rewording", { rule: "Run `git gc` rarely." })).rejects.toThrow(
    /refused.*git gc/,
  );
  const kept = await ask(5, "rewording", { rule: "Never run `git gc`." });
  expect(kept.text).toContain("\n- Never run `git gc`.\n");
});

test("a draft is told what it loosens and where it is broken, and only an admin's own files open", async () => {
  const { review, addUser } = await openEditor();
  expect((await review({ text: "# Rules\n" })).loosened).toEqual([
    expect.stringContaining("git gc"),
  ]);
  await expect(review({ text: "```belay\n- protekt: a\n```" })).rejects.toThrow(/line 2/);
  await expect(review({ file: "/etc/motd.md" })).rejects.toThrow(/not one of/);
  await expect(review({}, await addUser("approver"))).rejects.toMatchObject({ code: "forbidden" });
});
