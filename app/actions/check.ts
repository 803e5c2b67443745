"use server";

import { answer, type Answered } from "@/app/_lib/act";
import type { Findings } from "@/lib/runs/findings";
import { previewCommand } from "@/lib/runs/preview";

export async function checkAction(input: unknown): Promise<Answered<Findings>> {
  return answer(input, previewCommand);
}
