"use server";

import { answer, type Answered } from "@/app/_lib/act";
import { type Findings, previewCommand } from "@/lib/policy/assessment";

export async function checkAction(input: unknown): Promise<Answered<Findings>> {
  return answer(input, previewCommand);
}
