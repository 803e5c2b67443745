import { z } from "zod";
import { cleanText, messageOf } from "@/lib/base";
import type { Assessment, Foreseen } from "@/lib/engine/guard";
import { maskText } from "@/lib/engine/secrets";
import { showHoles } from "@/lib/engine/shell";
import { editPreview } from "./edit";
import { filesPreview } from "./files/preview";
import { commitsPreview } from "./git/preview";
import { kubernetesPreview } from "./kubernetes/preview";
import type { Preview, PreviewRequest, Substitute } from "./preview";
import { processesPreview } from "./processes/preview";
import { rehearsalPreview } from "./rehearsal/preview";
import { sqlPreview } from "./sql/preview";
import { terraformPreview } from "./terraform/preview";

/** By the name under which each is stored and served. Each has a view in components/previews. */
const PREVIEWS = {
  cluster: kubernetesPreview,
  plan: terraformPreview,
  rehearsal: rehearsalPreview,
  edit: editPreview,
  sql: sqlPreview,
  written: filesPreview,
  signalled: processesPreview,
  dropped: commitsPreview,
};

type Kind = keyof typeof PREVIEWS;
type Shapes<Extra extends z.ZodRawShape> = {
  [K in Kind]: z.ZodOptional<z.ZodObject<(typeof PREVIEWS)[K]["schema"]["shape"] & Extra>>;
};

const ALL = Object.entries(PREVIEWS) as [Kind, Preview][];

const STANDING = {
  isPreviewing: z
    .literal(true)
    .optional()
    .describe("The previews are still being made. Until they are in, it can only be rejected."),
  previewFailure: z.string().optional().describe("Why a preview could not be made at all."),
};

export const shownPreviews = z.object({ ...shapesWith({}), ...STANDING });
export const storedPreviews = z.object({
  ...shapesWith({ digest: z.string().optional() }),
  ...STANDING,
});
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

interface Asking {
  /** The command's own, to be masked wherever they turn up. */
  secrets: string[];
  /** With `verdict`, only those that the verdict already rests on. With `later`, the rest are promised. */
  depth: "verdict" | "later" | "all";
  earlier?: Previews;
  /** Puts the command to the guard once more. */
  checkAgain(foreseen: Foreseen[]): Promise<Assessment>;
}

export interface Previewed {
  /** As the guard judges the command now that it knows more. */
  assessment: Assessment;
  /** Masked, and ready to be added to the stored assessment. */
  previews: Previews;
  substitute?: Substitute;
}

/** Asks all previews that apply. One that fails is reported as that, and spoils no other. */
export async function askPreviews(
  request: Omit<PreviewRequest, "mask">,
  { secrets, depth, earlier, checkAgain }: Asking,
): Promise<Previewed> {
  const mask = (text: string): string => maskText(cleanText(showHoles(text)), secrets);
  const previews: Previews = depth === "later" ? { isPreviewing: true } : {};
  const wanted = ALL.filter(([, it]) => depth === "all" || it.explainsVerdict);
  const answers = await Promise.all(
    wanted.map(async ([kind, preview]) => {
      const answer = await preview.ask({ ...request, mask }, earlier?.[kind]).catch((error) => {
        previews.previewFailure = mask(messageOf(error));
        return undefined;
      });
      return answer && { kind, ...answer };
    }),
  );
  const found = answers.filter((it) => it !== undefined);
  for (const { kind, shown, digest } of found)
    Object.assign(previews, { [kind]: { ...shown, digest } });

  const foreseen = found.flatMap((it) => it.foreseen ?? []);
  const judged = foreseen.length > 0 ? await checkAgain(foreseen) : request.assessment;
  const summary = found.findLast((it) => it.summary)?.summary ?? judged.summary;
  const substitute = found.find((it) => it.substitute)?.substitute;
  return { assessment: { ...judged, summary }, previews, substitute };
}

export function hasSlowPreview(assessment: Assessment): boolean {
  return ALL.some(([, preview]) => preview.isSlow?.(assessment));
}

export function findMove(approved: Previews, now: Previews): string | undefined {
  return ALL.map(([kind, it]) => it.findMove?.(approved[kind], now[kind])).find(Boolean);
}

export function outgrowsGrant(approved: Previews, now: Previews): boolean {
  if (now.previewFailure) return true;
  return ALL.some(([kind, preview]) => {
    const [was, is] = [approved[kind], now[kind]];
    return was && is && preview.outgrowsGrant?.(was, is);
  });
}

export function findDrift(approved: Previews, now: Previews): string | undefined {
  if (!approved.previewFailure !== !now.previewFailure)
    return `it can ${now.previewFailure ? "no longer" : "now"} be previewed`;
  const drifts = ALL.map(([kind, preview]) => {
    const [was, is] = [approved[kind], now[kind]];
    return was && is && was.digest !== is.digest ? preview.describeDrift(was, is) : undefined;
  });
  return drifts.find(Boolean);
}
