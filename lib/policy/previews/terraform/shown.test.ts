import { expect, it } from "vitest";
import { readPlan } from "./read-plan";
import { describeCounts, describeDrift, showPlan } from "./shown";

const SECRET = 'open "sesame"';
const resource = (address, actions, change = {}) => ({
  address,
  mode: "managed",
  change: { actions, ...change },
});
const planOf = (resources, more = {}) =>
  readPlan(
    JSON.stringify({
      format_version: "1.2",
      planned_values: {},
      resource_changes: resources,
      ...more,
    }),
  );
const show = (...args) => ({ ...showPlan(planOf(...args), (it) => it), gaps: [], digests: {} });
const updated = (change, more?) =>
  show([resource("a.b", ["update"], change)], more).resources[0].attributes;

it.each([
  [
    "marked only before",
    { before: { x: SECRET }, after: { x: "sesame 2" }, before_sensitive: { x: true } },
  ],
  [
    "marked as a whole",
    { before: { x: {} }, after: { x: { sesame: [1] } }, after_sensitive: { x: true } },
  ],
  [
    "in a list",
    { before: { x: ["a"] }, after: { x: ["a", SECRET] }, after_sensitive: { x: [false, true] } },
  ],
  [
    "copied without its mark",
    { after: { x: SECRET, y: `db://${SECRET}@h` }, after_sensitive: { x: true } },
  ],
  ["under a telling name", { before: { password: "a" }, after: { password: SECRET } }],
  ["beside a telling name", { after: { env: [{ name: "API_TOKEN", value: SECRET }] } }],
  ["about to be unknown", { before: { x: { y: SECRET } }, after: {}, after_unknown: { x: true } }],
  ["in a value that changes its type", { before: { x: [SECRET] }, after: { x: "a" } }],
])("shows that a value changes, and not the value, if it is %s", (_, change) => {
  expect(updated(change)).not.toEqual([]);
  expect(JSON.stringify(updated(change))).not.toContain("sesame");
});

it("hides the value of a sensitive variable wherever it turns up", () => {
  const configuration = { root_module: { variables: { pin: { sensitive: true } } } };
  const more = { configuration, variables: { pin: { value: 42 } } };
  expect(updated({ after: { x: 42, y: 43 } }, more)).toEqual([
    { name: "x", isHidden: true },
    { name: "y", after: "43" },
  ]);
});

it("leaves out what stays, and cuts long values to where they differ", () => {
  const [start, same] = ["word ".repeat(100), { key: "k", list: [1] }];
  const sides = {
    before: { ...same, text: `${start}old` },
    after: { ...same, text: `${start}new` },
  };
  expect(updated({ ...sides, after_sensitive: { key: true } })).toEqual([
    {
      name: "text",
      before: expect.stringMatching(/^….{30}old"$/),
      after: expect.stringMatching(/^….{30}new"$/),
    },
  ]);
});

it("takes nothing that it does not understand for an empty plan", () => {
  expect(readPlan('{"format_version":"1.0","values":{}}')).toBeUndefined();
  expect(planOf([], { errored: true })).toBeUndefined();
  expect(planOf([], { format_version: "2.0" })).toBeUndefined();
  expect(planOf([resource("a.b", ["melt"])]).isPartial).toBe(true);
  expect(planOf([], { deferred_changes: [{}] }).isPartial).toBe(true);
});

it("finds the provisioners of a resource in a module", () => {
  const module = { resources: [{ address: "a.b", provisioners: [{ type: "remote-exec" }] }] };
  const configuration = { root_module: { module_calls: { m: { module } } } };
  const { changes } = planOf([resource('module.m["x"].a.b[0]', ["create"])], { configuration });
  expect(changes[0].provisioners).toEqual(["remote-exec"]);
});

it("counts all of a long plan, and never takes one that it cannot list for a smaller one", () => {
  const creates = (count) =>
    Array.from({ length: count }, (_, at) => resource(`a.b[${at}]`, ["create"]));
  const long = show([...creates(1200), resource("z.z", ["delete"])]);
  expect(describeCounts(long)).toBe("Destroys 1 and creates 1,200 resources");
  expect(long.resources).toHaveLength(200);
  expect(long.resources[0].address).toBe("z.z");
  expect(describeDrift(show(creates(300)), show(creates(301)))).toBe(
    "its plan is no longer the same",
  );
  expect(describeDrift(show(creates(300)), show(creates(2)))).toBeUndefined();
});

it("holds a plan that was shown before it was saved to the changes that it showed", () => {
  const setting = (size) =>
    show([resource("a.b", ["update"], { before: { size: 1 }, after: { size } })]);
  const saved = (size) => ({ ...setting(size), runs: "tofu apply SAVED_PLAN" });
  expect(describeDrift(setting(2), saved(2))).toBeUndefined();
  expect(describeDrift(setting(2), saved(3))).toBe("its plan now changes a.b in another way");
});
