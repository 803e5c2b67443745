import { expect, test } from "vitest";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { acceptVersion } from "../decide";
import { inspectRules } from "./inspect";
import { settlePassage, showPassage } from "./settle";

const RULES = `${stating("allow_delete: host")}\n## Mehr\n\nIn host/a wohnt die Katze.\n\nFinger weg von host/b!\n`;

test("settling edits the file, and gives a permission back only once an admin accepts", async () => {
  const { ctx, admin, host, read, look, verdict } = await openRulebook(RULES);
  const listed = async () => {
    const inspection = await inspectRules(ctx, host);
    return inspection.open.map((it) => showPassage(it, inspection));
  };
  const settle = ({ file, line, digest }, more = {}, actor = admin) =>
    settlePassage(ctx, actor, { hostId: host.id, file, line, digest, ...more });
  const verdicts = async () => [await verdict("rm a"), await verdict("rm b")];
  const [remark, rule] = await listed();
  expect([await verdicts(), rule.draft]).toEqual([["ask", "ask"], "- protect: host/b"]);
  await expect(settle(remark, {}, { ...admin, role: "approver" })).rejects.toThrow(/admin/);

  await settle(remark);
  await settle(rule, { statements: rule.draft });
  expect(read()).toContain("Katze. <!-- belay: remark -->\n\nFinger weg von host/b!\n\n```belay\n");
  await expect(settle(remark)).rejects.toThrow("has been changed or settled");
  const { pending } = await look();
  expect(await verdicts()).toEqual(["ask", "deny"]);
  expect((await listed()).map(({ settledIn }) => settledIn?.id)).toEqual([pending.id, pending.id]);

  await acceptVersion(ctx, admin, { versionId: pending.id });
  expect([await verdicts(), await listed()]).toEqual([["allow", "deny"], []]);
});
