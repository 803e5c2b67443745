import { expect, test } from "vitest";
import { openModel } from "@/lib/team/settings";
import { finds } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { analyse } from "./analyse";

const TASK = {
  task_id: 7,
  addressed_to: "analyst",
  authorized_by: "admin",
  incident_id: 1,
  evidence: [
    { evidence_id: "E1", title: "An alert that is firing", text: "DiskFull: the disk is 97% full" },
    { evidence_id: "E2", title: "The host, as measured now", text: "var/log holds 38 of 40 GB." },
  ],
  missing_evidence: [],
};

async function openAnalyst() {
  const { ctx, ollama } = await openBelay();
  const model = await openModel(ctx, undefined, { window: 1024 });
  const { signal } = new AbortController();
  const ask = async (changes = {}, timeoutMs = 200_000) =>
    (await analyse(model, { ...TASK, ...changes }, { timeoutMs, signal })).result;
  return { ollama, ask };
}

test("claims keep their confidence, unless evidence is missing, which is then a limitation", async () => {
  const { ollama, ask } = await openAnalyst();
  ollama.script(...Array(3).fill(finds("Logs fill the disk.", ["E1", "E2"], 95)));
  const claim = { statement: "Logs fill the disk.", evidence_ids: ["E1", "E2"] };
  expect(await ask()).toEqual({
    task_id: 7,
    status: "completed",
    artifact: { claims: [{ ...claim, confidence: 0.95 }], limitations: [] },
  });
  expect((await ask({ missing_evidence: ["There are no metrics."] })).artifact).toEqual({
    claims: [{ ...claim, confidence: 0.5 }],
    limitations: ["There are no metrics."],
  });

  const bulky = ["E3", "E4", "E5"].map((evidence_id) => ({
    evidence_id,
    title: "Noise",
    text: "q9 z7 ".repeat(99),
  }));
  expect((await ask({ evidence: [...TASK.evidence, ...bulky] })).artifact).toMatchObject({
    claims: [{ confidence: 0.5 }],
    limitations: [expect.stringContaining("E5 did not fit")],
  });
});

test("an answer that invents evidence, cites none or breaks the schema is refused whole", async () => {
  const { ollama, ask } = await openAnalyst();
  for (const [answer, error] of [
    [finds("So.", ["E1", "E3"]), "cites evidence that it was not given"],
    [finds("So.", []), "cites no evidence"],
    [finds("So.", ["E1"], 101), '"claims" is wrong'],
    [{ text: "The disk is full." }, "not valid JSON"],
  ]) {
    ollama.script(answer);
    expect(await ask()).toEqual({
      task_id: 7,
      status: "refused",
      error: expect.stringContaining(error),
    });
  }
});

test("a task that is not its own, or not in order, never reaches the model", async () => {
  const { ollama, ask } = await openAnalyst();
  for (const [changes, error] of [
    [{ addressed_to: "planner" }, "The task is addressed to another agent."],
    [{ authorized_by: "" }, "Nobody authorized the task."],
    [{ evidence: [] }, "The task holds no evidence."],
    [{ evidence: [TASK.evidence[0], TASK.evidence[0]] }, "Two items of evidence share an id."],
  ])
    expect(await ask(changes)).toMatchObject({ status: "refused", error });
  expect(ollama.requests).toEqual([]);
});

test("a time-out and an error are results too", async () => {
  const { ollama, ask } = await openAnalyst();
  ollama.script({ dies: true }, { hang: true });
  expect(await ask()).toMatchObject({
    status: "failed",
    error: expect.stringContaining("stopped"),
  });
  expect(await ask({}, 200)).toMatchObject({ status: "timed_out" });
});
