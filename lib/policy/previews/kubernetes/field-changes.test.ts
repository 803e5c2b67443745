import { expect, test } from "vitest";
import { maskText } from "@/lib/engine/secrets";
import { compareFields, shorten } from "./field-changes";

const compare = (before, after, more = {}) =>
  compareFields(before, after, { mask: maskText, ...more }).map(
    (it) => `${it.path}: ${it.before ?? "none"} -> ${it.after ?? "none"}`,
  );
const pod = (...containers) => ({ kind: "Pod", spec: { containers } });
const APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

test("what the cluster keeps for itself is no change", () => {
  const metadata = { resourceVersion: "2", generation: 2, managedFields: [{ manager: "kubectl" }] };
  const after = { metadata: { ...metadata, annotations: { [APPLIED]: "{}" } }, status: { up: 1 } };
  expect(compare({ metadata: { resourceVersion: "1" } }, after)).toEqual([]);
  expect(compare({}, after, { withStatus: true })).toEqual(["status.up: none -> 1"]);
  expect(compare({}, { spec: { status: "on" } })).toEqual(["spec.status: none -> on"]);
});

test("items are matched by name, so a new one shifts no other", () => {
  const [app, proxy] = [
    { name: "app", image: "shop:1" },
    { name: "proxy", image: "envoy" },
  ];
  expect(compare(pod(app), pod(proxy, { ...app, image: "shop:2", args: ["-v", "a b"] }))).toEqual([
    'spec.containers[app].args: none -> -v "a b"',
    "spec.containers[app].image: shop:1 -> shop:2",
    "spec.containers[proxy].image: none -> envoy",
    "spec.containers[proxy].name: none -> proxy",
  ]);
  expect(compare(pod(app, proxy), pod(proxy, app))).toEqual([
    "spec.containers[(order)]: app proxy -> proxy app",
  ]);
  expect(compare(pod(app, app), pod(app, { ...app, image: "" }))).toEqual([
    'spec.containers[1].image: shop:1 -> ""',
  ]);
});

test("empty values, odd keys and a change of type are all shown", () => {
  expect(compare({ a: { b: 1 }, "x.io/y": false }, { a: "text", emptyDir: {} })).toEqual([
    "a.b: 1 -> none",
    "a: none -> text",
    "emptyDir: none -> {}",
    '["x.io/y"]: false -> none',
  ]);
});

test("of a Secret, only which keys change is shown", () => {
  const secret = (word) => ({
    kind: "Secret",
    metadata: { labels: { v: `${word.length}` }, annotations: { [APPLIED]: word, copy: word } },
    data: { a: btoa(word), same: "eA==" },
    stringData: { b: word },
  });
  expect(compare(secret("tulip"), secret("orchid"))).toEqual([
    "data.a: [masked] -> [masked]",
    "metadata.annotations.copy: [masked] -> [masked]",
    "metadata.labels.v: 5 -> 6",
    "stringData.b: [masked] -> [masked]",
  ]);
});

test.each([
  pod({ name: "app", env: [{ name: "DB_PASSWORD", value: "tulip123" }] }),
  pod({ name: "app", env: [{ name: "DB", value: "postgres://shop:tulip123@db/shop" }] }),
  pod({ name: "app", args: ["--password", "tulip123"] }),
  { kind: "ConfigMap", data: { apiToken: "tulip123", "app.ini": "port=1\npassword=tulip123\n" } },
  { kind: "Bundle", spec: { objects: [{ kind: "Secret", stringData: { a: "tulip123" } }] } },
])("a secret in another object is masked: %j", (object) => {
  const shown = [...compare({}, object), ...compare(object, { spec: "x", data: "x" })].join("\n");
  expect(shown).toContain("[masked]");
  expect(shown).not.toContain("tulip123");
});

test("a long value is cut down to where it differs", () => {
  const file = (limit) => `${"# a\n".repeat(500)}limit=${limit}\n${"# b\n".repeat(500)}`;
  const { before, after } = shorten({ path: "data.conf", before: file(10), after: file(9000) });
  expect(before).toMatch(/^….{30,50}limit=10\n.{30,50}…$/s);
  expect(after).toContain("limit=9000\n");
});
