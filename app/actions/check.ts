"use server";

import { explained } from "@/app/_lib/act";
import { requireCaller } from "@/app/_lib/caller";
import type { Findings } from "@/lib/runs/findings";
import { previewCommand } from "@/lib/runs/preview";

export async function checkAction(
  input: unknown,
): Promise<{ findings?: Findings; error?: string }> {
  return explained(async () => {
    const { ctx, actor } = await requireCaller();
    return { findings: await previewCommand(ctx, actor, input) };
  });
}
