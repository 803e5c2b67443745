import { z } from "zod";
import { cleanText } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { showHoles } from "@/lib/engine/shell";
import { editPreview } from "./edit";
import { kubernetesPreview } from "./kubernetes/preview";
import type { Preview, PreviewRequest } from "./preview";
import { rehearsalPreview } from "./rehearsal/preview";

/** By the name under which each is stored and served. Each has a view in components/previews. */
const PREVIEWS = { cluster: kubernetesPreview, rehearsal: rehearsalPreview, edit: editPreview };

type Kind = keyof typeof PREVIEWS;
type Shapes<Extra extends z.ZodRawShape> = {
  [K in Kind]: z.ZodOptional<z.ZodObject<(typeof PREVIEWS)[K]["schema"]["shape"] & Extra>>;
};

const ALL = Object.entries(PREVIEWS) as [Kind, Preview][];

export const shownPreviews = z.object(shapesWith({}));
export const storedPreviews = z.object(shapesWith({ digest: z.string().optional() }));
export type Previews = z.output<typeof storedPreviews>;

function shapesWith<Extra extends z.ZodRawShape>(extra: Extra): Shapes<Extra> {
  const shapes = ALL.map(([kind, { schema }]) => [
    kind,
    schema
      .extend(extra)
      .optional()
      .meta({ ...schema.meta() }),
  ]);
  return Object.fromEntries(shapes);
}

/** The answers of all that apply, to be added to the stored assessment. */
export async function askPreviews(
  request: Omit<PreviewRequest, "mask">,
  secrets: string[],
  { isForPerson, earlier }: { isForPerson: boolean; earlier?: Previews },
): Promise<Previews & { summary?: string }> {
  const mask = (text: string): string => maskText(cleanText(showHoles(text)), secrets);
  const found = {};
  for (const [kind, preview] of ALL) {
    if (!isForPerson && !preview.explainsVerdict) continue;
    const answer = await preview.ask({ ...request, mask }, earlier?.[kind]);
    const { shown, digest, summary } = answer ?? {};
    Object.assign(found, shown && { [kind]: { ...shown, digest } }, summary && { summary });
  }
  return found;
}

export function findMove(approved: Previews, now: Previews): string | undefined {
  return ALL.map(([kind, preview]) => preview.findMove(approved[kind], now[kind])).find(Boolean);
}

export function findDrift(approved: Previews, now: Previews): string | undefined {
  for (const [kind, preview] of ALL) {
    const [was, is] = [approved[kind], now[kind]];
    if (was && is && was.digest !== is.digest) return preview.describeDrift(was, is);
  }
  return undefined;
}
