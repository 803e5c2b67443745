import { describe, expect, test } from "vitest";
import { scratchServer } from "@/lib/testing/guard";

const KUBECONFIG = `current-context: staging
contexts:
  - { name: prod, context: { cluster: live, namespace: shop } }
  - { name: staging, context: { cluster: test } }
`;
const allowing = (command) => `\`\`\`belay\n- allow_run: ${JSON.stringify(command)}\n\`\`\`\n`;

function setUp(rules = "# Rules\n") {
  const files = {
    "home/.kube/config": { text: KUBECONFIG },
    "app/a.yaml": { text: "a: 1" },
    "app/b.json": { text: '{"b": 2}' },
    "app/notes.txt": { text: "no manifest" },
    "app/deep/c.yml": { text: "c: 3" },
    "app.secret.yaml": { text: "kind: Secret" },
  };
  const { check } = scratchServer(files, rules);
  const pinned = (command, kubeContext = "prod") => check(command, { kubeContext });
  const plan = async (command) => (await pinned(command)).cluster.changes.at(-1);
  return { check, pinned, plan };
}

describe("with a pinned context", () => {
  test("a change is judged in it, whatever the current context is", async () => {
    const { check, pinned } = setUp();
    expect((await check("kubectl delete pod a")).summary).toContain("in context staging");
    expect(await pinned("kubectl delete pod a")).toMatchObject({
      summary: expect.stringContaining("in context prod"),
      targets: [{ kind: "namespace", name: "shop" }],
    });
  });

  test.each([
    ["kubectl --context staging get pods", "names the context staging"],
    ["kubectl get pods --context=staging --context=prod", "names the context staging"],
    ['kubectl get pods --context "$(hostname)"', "names the context …"],
    ["helm list --kube-context staging", "names the context staging"],
    ["kubectl get pods --kubeconfig ~/.kube/config", "--kubeconfig"],
    ["kubectl get pods --cluster test", "--cluster"],
    ["kubectl -s https://other.example get pods", "--server"],
    ["kubectl get pods --server=https://other.example", "--server"],
    ["KUBECONFIG=~/.kube/config kubectl get pods", "changes KUBECONFIG"],
    ["unset KUBECONFIG; kubectl get pods", "changes KUBECONFIG"],
    ["env -i kubectl get pods", "changes KUBECONFIG"],
    ["sudo kubectl get pods", "as another user"],
    ["kubectl config use-context staging", "switches or edits"],
    ["bash -c 'kubectl config set current-context staging'", "switches or edits"],
    ["HELM_KUBECONTEXT=staging helm uninstall shop", "HELM_KUBECONTEXT"],
    ["export HELM_KUBEAPISERVER=https://other.example; helm list", "HELM_KUBEAPISERVER"],
    ["export -n KUBECONFIG; kubectl get pods", "changes KUBECONFIG"],
    ["aws eks update-kubeconfig --name test && kubectl get pods", "switches or edits"],
    ["gcloud container clusters get-credentials test", "switches or edits"],
    ["kubectl ctx staging", "switches or edits"],
    ["kubectx staging", "switches or edits"],
  ])("%s is denied, even where a rule allows it", async (command, why) => {
    expect(await setUp(allowing(command)).pinned(command)).toMatchObject({
      verdict: "deny",
      why: expect.stringContaining(why),
    });
  });

  test.each([
    "kubectl get pods --context prod -n other",
    "kubectl config current-context",
    "kubectl config view -ojson",
    "echo a | xargs timeout 5 bash -c 'kubectl get pod $0'",
    "kubectl exec a -- git config set a b --context staging",
    "helm template app -s x.yaml",
    "HELM_KUBECONTEXT=prod helm list",
  ])("%s is no departure", async (command) => {
    expect((await setUp().pinned(command)).why).not.toContain("pins");
  });

  test("a person is asked where the pin is gone, or does not reach", async () => {
    const { pinned } = setUp();
    for (const [checked, why] of [
      [await pinned("kubectl get pods", "old"), "old, which Belay cannot find"],
      [await pinned("cp app/a.yaml ~/.kube/config; kubectl get pods"), "cannot find"],
      [await pinned("ssh web kubectl get pods"), "does not hold for kubectl on another machine"],
    ])
      expect(checked).toMatchObject({ verdict: "ask", why: expect.stringContaining(why) });
  });
});

test("with no pin, another context is allowed and nothing is tried", async () => {
  const command = "kubectl --context prod delete pod a";
  const { verdict, cluster } = await setUp(allowing(command)).check(command);
  expect(verdict).toBe("allow");
  expect(cluster.changes).toEqual([
    { action: "Deletes", skipped: expect.stringContaining("only on a host that pins") },
  ]);
});

describe("a dry run", () => {
  test("is rebuilt from listed words, without the command's own --dry-run", async () => {
    const command = "kubectl -nshop delete pod -l --raw --dry-run=none -o name --force a";
    expect((await setUp().plan(command)).dryRun).toEqual({
      verb: "delete",
      operands: ["pod", "a"],
      flags: ["--namespace=shop", "--selector=--raw", "--force"],
      input: "",
    });
  });

  test.each([
    ["kubectl apply -f app/a.yaml", "a: 1"],
    ["kubectl apply -f - <<< 'x: 1'", "x: 1\n"],
    ["kubectl apply -f app", '---\na: 1\n---\n{"b": 2}\n'],
    ["kubectl apply -R -f app", '---\na: 1\n---\n{"b": 2}\n---\nc: 3\n'],
  ])("of %s is handed the text that the guard read", async (command, input) => {
    expect((await setUp().plan(command)).dryRun).toMatchObject({
      flags: expect.arrayContaining(["--filename=-"]),
      input,
    });
  });

  test.each([
    ["kubectl delete --raw /api/v1/namespaces/shop --dry-run=server", "with --raw"],
    ["kubectl delete pod -- a", "with --."],
    ["kubectl delete pod a --as admin", "with --as"],
    ["kubectl delete pod a --user other", "with --user"],
    ["kubectl delete pod a --sel app=web", "with --sel"],
    ["kubectl delete pod a -n", "with -n"],
    ["kubectl delete -Rf app", "with -Rf"],
    ["kubectl replace --force -f app/a.yaml", "with --force"],
    ["kubectl apply -k app", "with -k"],
    ["kubectl set env deploy/web -e - < app/a.yaml", "with -e"],
    ["kubectl apply edit-last-applied deploy/web", "of kubectl apply edit-last-applied"],
    ["kubectl create token admin", "of kubectl create token"],
    ["kubectl cleanup --all", "of kubectl cleanup"],
    ["./kubectl delete pod a", "/kubectl."],
    ["helm uninstall shop", "of helm"],
    ["kubectl apply -f https://example.com/a.yaml", "from a URL"],
    ["kubectl apply -f app/a.yaml,app/b.json", "cannot read"],
    ["kubectl apply -f app.secret.yaml", "cannot read"],
    ["echo 'b: 2' > app/a.yaml; kubectl apply -f app/a.yaml", "cannot read"],
    ["render | kubectl apply -f -", "on standard input"],
    ["kubectl delete pod $(hostname)", "only known once"],
    ["AWS_PROFILE=other kubectl delete pod a", "sets AWS_PROFILE"],
  ])("of %s is skipped", async (command, why) => {
    expect(await setUp().plan(command)).toEqual({
      action: expect.any(String),
      skipped: expect.stringContaining(why),
    });
  });

  test("stands for the whole command only if that does nothing else", async () => {
    const { pinned } = setUp();
    expect((await pinned("kubectl get pods && kubectl delete pod a")).cluster.isAll).toBe(true);
    expect((await pinned("kubectl delete pod a; rm tmp/one")).cluster.isAll).toBe(false);
    expect((await pinned("kubectl delete pod a --dry-run=client")).cluster).toBeUndefined();
  });
});
