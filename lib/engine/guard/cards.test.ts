import { describe, expect, test } from "vitest";
import { scratchRepository } from "@/lib/testing/git";
import { block, scratchServer } from "@/lib/testing/guard";
import { explain, reasonsToShow } from "./explain";
import { HIGH_RISK } from "./policy";

const PLACES = [
  "environment: prod\n  contexts: east\n  hosts: pg-main",
  "environment: staging\n  contexts: west\n  hosts: pg-trial",
];
const FILES = {
  Makefile: { text: "test:\n\tpytest\ncheck:\n\tdropdb shop\nlint:\n\t$(shell pick)\n" },
  "web.yaml": { text: "kind: Deployment\n" },
};
const check = (command, ...rules) =>
  scratchServer(FILES, rules.length > 0 ? block(...rules) : "").check(command);

test.each([
  ["kubectl --context c delete namespaces shop", "Deletes namespace shop in context c"],
  ["kubectl --context c -n a delete pvc --all", "Deletes every pvc in context c, namespace a"],
  [
    "kubectl --context c delete po -A -l a=b",
    "Deletes every pod with a=b in context c, all namespaces",
  ],
  ["kubectl delete deploy/a svc/b", "Deletes deployment a and service b in an unknown context"],
  ["kubectl --context c delete widget w x y z", "Deletes widget w, x, y and 1 more in context c"],
  ["kubectl --context c apply -f web.yaml", "Applies the objects in web.yaml in context c"],
  ["kubectl --context c scale sts db --replicas 3", "Scales statefulset db in context c"],
  ["kubectl --context c create secret generic a", "Creates secret a in context c"],
  ["helm --kube-context c -n a uninstall web", "Uninstalls release web in context c, namespace a"],
  ["ssh box kubectl --context c delete ns a", "On box, deletes namespace a in context c"],
  [
    "psql -h db shop -c 'delete from app.t'",
    "Deletes all rows (no WHERE) of table app.t in database shop on db",
  ],
  ["psql -h db -c 'delete from t where 1=1'", "Deletes all rows of table t on db"],
  ["psql shop -c 'truncate t'", "Deletes all rows of table t in database shop on localhost"],
  ["mysql -e 'drop database shop'", "Drops database shop on an unknown server"],
])("%s reads as %j", async (command, summary) => {
  expect((await check(command)).summary).toBe(summary);
});

describe("risk", () => {
  const sql = (host, text) => `psql -h ${host} shop -c '${text}'`;

  test.each([
    ["kubectl --context east delete ns shop", 93],
    ["kubectl --context other delete ns shop", 93],
    ["kubectl --context west delete ns shop", 73],
    ["kubectl --context east delete pod a", 63],
    ["kubectl --context west delete pod a", 28],
    ["kubectl --context west delete pod a --force", 63],
    ["kubectl --context west delete pod --all", 73],
    ["kubectl --context east rollout restart deploy/web", 33],
    ["kubectl --context east label pod a b=c; kubectl --context west delete pvc a", 63],
    [sql("pg-main", "update t set a = 1"), 93],
    [sql("pg-main", "update t set a = 1 where b = 2"), 83],
    [sql("pg-trial", "update t set a = 1 where b = 2"), 63],
    ["systemctl restart postgresql", 30],
    ["make test", 25],
  ])("of %s is %i, the sum of its factors", async (command, expected) => {
    const { risk, factors } = await check(command, ...PLACES);
    expect([risk, factors.reduce((sum, it) => sum + it.points, 0)]).toEqual([expected, expected]);
  });

  test.each([
    ["kubectl --context prod-eu delete pod a", true],
    ["kubectl --context c -n production delete pod a", true],
    ["kubectl --context prod-eu exec a -- rm b", true],
    ["dropdb shop_prod", true],
    ["ssh prod-1 systemctl restart app", true],
    ["kubectl --context pre-prod delete pod a", false],
    ["dropdb products", false],
  ])("with no environments, the names in %s say production: %s", async (command, is) => {
    expect((await check(command)).labels.includes("production")).toBe(is);
  });

  test.each([
    ["frobnicate"],
    ["make check"],
    ["make test deploy"],
    ["sudo make test"],
    ["make test; frobnicate"],
    ["curl -s https://example.com/a | make test"],
    ["make lint", "forbid: dropdb"],
    ["make test", "forbid: pytest"],
    ["kubectl delete pod a"],
  ])("of %s stays high", async (command, ...rules) => {
    expect((await check(command, ...rules)).risk).toBeGreaterThanOrEqual(HIGH_RISK);
  });
});

describe("that no rule allows a change", () => {
  test("is said only where nothing else explains the verdict", async () => {
    const answer = await check("systemctl restart app");
    expect(explain(answer)).toBe("This needs a person: Restarts service app.");
    expect(reasonsToShow(answer.reasons)).toMatchObject([{ code: "not_permitted" }]);
    const { reasons } = await check("systemctl restart app", "ask: restart services");
    expect(reasonsToShow(reasons)).toMatchObject([{ code: "rule_asks_person" }]);
  });

  test("names the part, when rules allow the rest", async () => {
    const { why } = await check("systemctl reload a; systemctl stop b", "allow: reload services");
    expect(why).toBe("No rule allows this part: Stops service b.");
  });
});

describe("a push", () => {
  const RULES = ["deny: change anything\n  in: prod", "allow: anything\n  in: dev"];
  const REMOTES = [
    "environment: prod\n  remotes: origin/main, origin/release/*",
    "environment: dev\n  remotes: origin",
  ];
  const push = (setUp, command, places = REMOTES) => {
    const { sh, check } = scratchRepository(block(...places, ...RULES));
    sh(`git init -q --bare ../remote && git remote add origin ../remote
      git push -qu origin main && git switch -qc fix/x; ${setUp}`);
    return check(command);
  };

  test.each([
    ["", "git push origin main"],
    ["", "git push ../remote HEAD:refs/heads/main"],
    ["git switch -q main", "git push"],
    ["git config push.default upstream; git branch -qu origin/main", "git push"],
  ])("after `%s`, `%s` is placed by its branch", async (setUp, command) => {
    expect(await push(setUp, command)).toMatchObject({
      verdict: "deny",
      summary: "Pushes branch main to origin (prod)",
    });
  });

  test.each([
    ["git push -u origin HEAD", "allow", "Pushes branch fix/x to origin (dev)"],
    ["git push -f", "allow", "Force-pushes branch fix/x to origin (dev)"],
    ["git push --tags", "allow", "Pushes tags to origin (dev)"],
    ["git push origin :release/1/a", "deny", "Deletes branch release/1/a on origin (prod)"],
    ["git push origin a :b", "allow", "Overwrites or deletes branch a and 1 more on origin (dev)"],
    ["git push --all", "deny", "Pushes branch fix/x and 1 more to origin (dev and prod)"],
    ['git push origin "$(pick)"', "deny", "Pushes an unknown branch to origin"],
    ["git push https://me:pw@example.com/a main", "deny", "main to https://example.com/a"],
  ])("%s gets %s", async (command, verdict, summary) => {
    expect(await push("", command)).toMatchObject({
      verdict,
      summary: expect.stringContaining(summary),
    });
  });

  test("meets only the restrictions of where git runs, until an environment names a remote", async () => {
    const places = ["environment: prod\n  hosts: web", "environment: dev\n  hosts: box"];
    expect((await push("", "git push origin main", places)).verdict).toBe("ask");
    expect((await push("", "ssh web git push origin main", places)).verdict).toBe("deny");
    expect((await push("", "ssh box git push origin main", places)).verdict).toBe("ask");
  });
});
