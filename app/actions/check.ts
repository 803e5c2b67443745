"use server";

import { answer, type Answered } from "@/app/_lib/act";
import { type StoredAssessment, previewCommand } from "@/lib/policy/assessment";

export async function checkAction(input: unknown): Promise<Answered<StoredAssessment>> {
  return answer(input, previewCommand);
}
