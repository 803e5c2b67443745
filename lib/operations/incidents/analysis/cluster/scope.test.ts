import { expect, test } from "vitest";
import { scopeOf } from "./scope";

test.each([
  { namespace: "--all-namespaces" },
  { namespace: "shop", pod: "-f" },
  { pod: "secret/db" },
  { deployment: "web\n" },
  { container: "a,b" },
])("%j gives no scope at all", (labels) => {
  expect(scopeOf([labels])).toEqual({ gaps: [expect.stringContaining("no Kubernetes name")] });
});

test("alerts in one namespace add up, and the exporter's own pod is left out", () => {
  const { scope, gaps } = scopeOf([
    { namespace: "shop", pod: "db-0", container: "postgres" },
    { namespace: "shop", deployment: "web", pod: "kube-state-metrics-0", container: "exporter" },
    { namespace: "bank", pod: "vault-0" },
  ]);
  expect(scope).toEqual({
    namespace: "shop",
    pods: ["db-0"],
    containers: ["postgres"],
    workloads: [{ kind: "Deployment", name: "web" }],
  });
  expect(gaps).toEqual(["Only the namespace shop was read."]);
});
