// What a person does about an incident.
import { z } from "zod";
import { BelayError, orBlank, parseInput, rowId, typedText } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { createRun, taskInput } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { getHost, recordEvent, Severity } from "@/lib/platform/db";
import { type Actor, forApprover, requireRole } from "@/lib/team/auth";
import { findLatestFinding } from "./analysis/ask";
import { acknowledge, createIncident, getIncident, reopen, resolve } from "./lifecycle";

export const incidentInput = z.object({ incidentId: rowId });
export const severityInput = z.enum(Severity, "The severity must be critical, warning or info.");

const openInput = z.object({
  title: typedText("The title", 200).overwrite((title) => maskText(title).replace(/\s+/g, " ")),
  severity: severityInput,
  hostId: orBlank(rowId).default(null),
});
const noteInput = incidentInput.extend({
  note: typedText("The note", 4000).overwrite((note) => maskText(note)),
});
const workInput = incidentInput.extend({ text: taskInput });

/** Whoever opens one by hand knows of it, and owns it. Returns its id. */
export const openIncident = forApprover(openInput, async (tx, actor, fields) => {
  if (fields.hostId !== null) await getHost(tx, fields.hostId);
  const { id } = await createIncident(tx, { ...fields, origin: "person" }, { by: actor });
  await acknowledge(tx, id, actor);
  return id;
});

export const acknowledgeIncident = forApprover(incidentInput, async (tx, actor, { incidentId }) => {
  await getIncident(tx, incidentId);
  if (!(await acknowledge(tx, incidentId, actor)))
    throw new BelayError("conflict", `Incident ${incidentId} is already acknowledged or over.`);
});

export const resolveIncident = forApprover(incidentInput, async (tx, actor, { incidentId }) => {
  await getIncident(tx, incidentId);
  if (!(await resolve(tx, incidentId, actor)))
    throw new BelayError("conflict", `Incident ${incidentId} is already resolved.`);
});

export const reopenIncident = forApprover(incidentInput, async (tx, actor, { incidentId }) => {
  if (!(await reopen(tx, incidentId, actor)))
    throw new BelayError("conflict", `Incident ${incidentId} is already open.`);
});

export const addNote = forApprover(noteInput, async (tx, actor, data) => {
  await getIncident(tx, data.incidentId);
  await recordEvent(tx, { type: "incident.noted", data, by: actor });
});

/** Starts a task on the incident's host, with the latest finding. Returns the run's id. */
export async function workOnIncident(ctx: Context, actor: Actor, input: unknown): Promise<number> {
  requireRole(actor, "approver");
  const { incidentId, text } = parseInput(workInput, input);
  return ctx.transact(async (tx) => {
    const { hostId } = await getIncident(tx, incidentId);
    if (hostId === null) throw new BelayError("invalid", "Give the incident a host first.");
    return createRun(tx, ctx.config, actor, {
      ...{ kind: "task", hostId, text: text.goal, paste: text.paste, incidentId },
      analysisId: await findLatestFinding(tx, incidentId),
    });
  });
}
