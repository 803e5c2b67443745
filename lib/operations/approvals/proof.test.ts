import { expect, test } from "vitest";
import { MINUTE_MS } from "@/lib/base";
import { describeConstraint, parseRules } from "@/lib/engine/rules";
import { openHookTeam } from "@/lib/testing/hook-team";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { approve, breakGlass } from "./decide";

const ago = (minutes) => new Date(Date.now() - minutes * MINUTE_MS);
const inBrowser = (actor, signedIn, passkey?) => ({
  ...actor,
  session: {
    id: "1",
    provedAt: ago(signedIn),
    passkeyAt: passkey === undefined ? null : ago(passkey),
  },
});
const prod = (proof, host = "scratch") =>
  `environment: prod\n  hosts: ${host}\n  high_risk_needs: ${proof}`;

test.each([
  ["Fresh sign-in", [[6], [6, 6]], [4]],
  ["sign-in", [[6]], [60, 4]],
  ["passkey", [[0], [0, 6]], [60, 4]],
])(
  "high risk where the rules say %s is not approved with %j minutes, but with %j",
  async (proof, stale, fresh) => {
    const { ctx, admin, host, command, pendingApproval, ended } = await openRulebook(
      stating(prod(proof)),
    );
    const runId = await command("rm a", host.id);
    const input = {
      approvalId: (await pendingApproval(runId)).id,
      confirmation: "prod",
      reason: "Now",
    };
    await expect(approve(ctx, admin, input)).rejects.toThrow("A key cannot give one");
    for (const minutes of stale)
      for (const decide of [approve, breakGlass])
        await expect(decide(ctx, inBrowser(admin, ...minutes), input)).rejects.toThrow(
          "from the last 5 minutes",
        );
    await approve(ctx, inBrowser(admin, ...fresh), input);
    expect((await ended(runId)).status).toBe("finished");
  },
);

test("it holds for an agent's call that may be in the environment, and for no other", async () => {
  const statements = [prod("passkey", "db-1"), "environment: dev\n  hosts: dev-1"];
  const { hook, yes, ada } = await openHookTeam(statements.map((it) => `- ${it}`).join("\n"));
  const approveOn = async (command, confirmation) =>
    yes((await hook(command)).runId, ada, { confirmation });
  await expect(approveOn("psql -h db-1 -c 'drop table a'", "prod")).rejects.toThrow(
    "needs a passkey",
  );
  await expect(approveOn("psql -h other -c 'drop table a'", "other")).rejects.toThrow(
    "needs a passkey",
  );
  await approveOn("psql -h dev-1 -c 'drop table a'", "dev");
  await approveOn("rm a.txt", "laptop");
});

test("low risk needs none, and dropping the demand waits for an admin", async () => {
  const { host, command, approve: yes, ended, edit } = await openRulebook(stating(prod("passkey")));
  const runId = await command("touch c", host.id);
  await yes(runId);
  expect((await ended(runId)).status).toBe("finished");
  expect((await edit(stating(prod("sign-in")))).pending).toBeDefined();
});

test("the statement is put into words, and refused where it cannot hold", () => {
  const parse = (text) => parseRules(stating(text), "/AGENTS.md").constraints[0]!;
  expect(describeConstraint(parse(prod("passkey")))).toContain("takes a fresh passkey");
  expect(() => parse(prod("a hat"))).toThrow("Write sign-in or passkey");
  expect(() => parse(`${prod("passkey")}\n  decided_by: keyboard`)).toThrow(
    "nobody signs in at the keyboard",
  );
});
