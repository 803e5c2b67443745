import { expect, test } from "vitest";
import { block, scratchServer } from "@/lib/testing/guard";

const HEAD = "apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n";
const KUBECONFIG = "current-context: prod\ncontexts: [{ name: prod, context: { namespace: dev } }]";
const defaults = (command, name, value) =>
  `${HEAD}defaults: [{ command: ${command}, options: [{ name: ${name}, default: "${value}" }] }]`;
const IN_SHOP = defaults("delete", "namespace", "shop");

function setUp(kuberc, ...rules) {
  const files = {
    "home/.kube/config": { text: KUBECONFIG },
    "home/.kube/kuberc": { text: kuberc },
  };
  const server = scratchServer({ ...files, other: { text: IN_SHOP } }, block(...rules));
  // As in a hook. Belay's own runs have KUBERC=off.
  return (command) => server.check(command);
}

test("a default flag counts as if it were typed, unless the call has its own", async () => {
  const check = setUp(IN_SHOP, "protect_namespace: shop");
  expect((await check("kubectl delete pod a")).verdict).toBe("deny");
  for (const command of [
    "kubectl -n dev delete pod a",
    "kubectl delete pod a --namespace=dev",
    "kubectl label pod a b=c",
    "KUBERC=off kubectl delete pod a",
  ])
    expect((await check(command)).verdict, command).toBe("ask");
});

test.each([
  "kubectl --kuberc other delete pod a",
  "kubectl delete pod a --kuberc=other",
  "KUBERC=other kubectl delete pod a",
])("%s follows the file that it names", async (command) => {
  expect((await setUp(HEAD, "protect_namespace: shop")(command)).verdict).toBe("deny");
});

test("the first version of the format is read too", async () => {
  const old = IN_SHOP.replace("beta", "alpha").replace("defaults", "overrides");
  const check = setUp(old.replace("options", "flags"), "protect_namespace: shop");
  expect((await check("kubectl delete pod a")).verdict).toBe("deny");
});

test("an alias meets the bans on what it stands for, and cannot replace a built-in verb", async () => {
  const aliases = `${HEAD}aliases:
    - { name: tidy, command: delete, prependArgs: [pvc] }
    - { name: pods, command: get, appendArgs: [pods] }
    - { name: edit, command: get }`;
  for (const ban of ["deny: delete pvcs", "forbid: kubectl delete"])
    expect((await setUp(aliases, ban)("kubectl tidy data")).verdict).toBe("deny");
  const check = setUp(aliases, "protect: data");
  expect((await check("kubectl pods")).verdict).toBe("allow");
  expect((await check("kubectl edit pod a")).verdict).toBe("ask");
});

test("a permission covers a default that is only a manner, and no other", async () => {
  const command = "kubectl delete pod a";
  const check = (kuberc) => setUp(kuberc, `allow_run: ${command}`)(command);
  expect((await check(defaults("delete", "interactive", "true"))).verdict).toBe("allow");
  expect(await check(IN_SHOP)).toMatchObject({
    verdict: "ask",
    why: expect.stringContaining('into "kubectl delete --namespace=shop pod a"'),
  });
});

test("a default can make a read show secrets, but cannot make a change look harmless", async () => {
  const verdictOf = async (kuberc, command) =>
    (await setUp(kuberc, "protect: data")(command)).verdict;
  expect(await verdictOf(HEAD, "kubectl get secrets")).toBe("allow");
  expect(await verdictOf(defaults("get", "output", "yaml"), "kubectl get secrets")).toBe("ask");
  expect(await verdictOf(defaults("delete", "dry-run", "server"), "kubectl delete pod a")).toBe(
    "ask",
  );
});

test.each([
  ["defaults: [", "kubectl get pods"],
  [`${HEAD}---\n${IN_SHOP}`, "kubectl get pods"],
  [HEAD, "cp other ~/.kube/kuberc; kubectl get pods"],
])("a file that cannot be read for certain needs a person: %j, %s", async (kuberc, command) => {
  expect(await setUp(kuberc, "allow_run: kubectl get pods")(command)).toMatchObject({
    verdict: "ask",
    why: expect.stringContaining("may change what kubectl does"),
  });
});
