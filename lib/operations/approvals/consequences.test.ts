import { expect, test } from "vitest";
import { describeConsequences } from "./consequences";

const FENCED = { isOn: true, notes: [] };
const UNFENCED = { isOn: false, notes: ["lsof needs the machine itself."] };

test("an ordinary fenced command, and a hook's, have nothing said of them", () => {
  expect(describeConsequences({ fence: FENCED })).toEqual([]);
  expect(describeConsequences({})).toEqual([]);
});

test("the fence's notes are passed on, whether it is on or off", () => {
  expect(describeConsequences({ fence: UNFENCED })).toEqual([
    expect.stringMatching(/^It will run outside the fence\. lsof needs/),
  ]);
  expect(describeConsequences({ fence: { isOn: true, notes: ["psql asks a service."] } })).toEqual([
    expect.stringMatching(/inside the fence.* psql asks a service\.$/),
  ]);
});

test("a rehearsal that is not exact promises the fence only where there is one", () => {
  const rehearsal = { isExact: false };
  expect(describeConsequences({ rehearsal, fence: FENCED })[0]).toContain("real, inside the fence");
  const unfenced = describeConsequences({ rehearsal, fence: UNFENCED }).join(" ");
  expect(unfenced).toMatch(/for real\..*outside the fence/);
});
