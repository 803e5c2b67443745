import { z } from "zod";
import { type Advice, adviceSchema } from "@/lib/agents/advisers";
import { jsonColumn, type Opinion, type Trigger, triggerSchema, type Tx } from "@/lib/platform/db";
import { describeStanding } from "@/lib/team/audit";

export type StoredOpinion = Pick<Opinion, "tier" | "status" | "model" | "problem" | "late"> & {
  triggers: Trigger[];
  answer: Advice | null;
};

export const triggersOf = jsonColumn("Opinion", "triggers", z.array(triggerSchema).nullable());
export const answerOf = jsonColumn("Opinion", "answer", adviceSchema.nullable());

export async function readOpinions(db: Tx, approvalId: number): Promise<StoredOpinion[]> {
  const rows = await db.opinion.findMany({ where: { approvalId }, orderBy: { tier: "asc" } });
  return rows.map(toStoredOpinion);
}

export function toStoredOpinion(row: Opinion): StoredOpinion {
  const { tier, status, model, problem, late } = row;
  const triggers = triggersOf(row) ?? [];
  return { tier, status, model, problem, late, triggers, answer: answerOf(row) };
}

export function tiersThat(status: Opinion["status"], opinions: StoredOpinion[]): number[] {
  return opinions.filter((opinion) => opinion.status === status).map(({ tier }) => tier);
}

export function describeObjections(opinions: StoredOpinion[]): string[] {
  return opinions
    .filter(({ status }) => status === "objects")
    .map(({ tier, answer }) => `${describeStanding(tier, "objects")}: ${answer?.reason}`);
}
