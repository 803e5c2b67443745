// Shows the objects and fields that a command would touch in a cluster, from dry runs on its server.
import { z } from "zod";
import { sha256 } from "@/lib/base";
import { machineOf, openKubectl } from "@/lib/platform/machines";
import type { Preview, PreviewAnswer, PreviewRequest } from "../preview";
import { describeDrift, marksOf, MOST_MARKS } from "./binding";
import { shorten } from "./field-changes";
import { type TouchedObject, touchedObject } from "./objects";
import { describeObjects } from "./summary";
import { MOST_CALLS, type Survey, survey } from "./survey";

const OBJECTS_SHOWN = 200;
const FIELDS_OF_ONE = 50;
export const FIELDS_OF_ALL = 300;
const NOT_ASKED: Survey = { objects: [], gaps: [], notes: [], foreseen: [] };

const schema = z
  .object({
    /** Missing where the host pins no context, and nothing was tried. */
    context: z.string().optional(),
    /** Gravest change first. */
    objects: z.array(touchedObject).describe(`The first ${OBJECTS_SHOWN}.`),
    count: z.int(),
    gaps: z.array(z.string()).describe("Why there may be more objects."),
    /** What no dry run shows. */
    notes: z.array(z.string()),
    marks: z
      .array(z.string())
      .optional()
      .describe("A digest of each object and field change that an approval covers."),
  })
  .describe("For a kubectl command that a person is asked about: what its dry run showed.");

export type ClusterPreview = z.output<typeof schema>;

export const kubernetesPreview: Preview<typeof schema> = {
  schema,
  isSlow: ({ cluster }) => cluster?.changes.some((it) => "dryRun" in it) === true,
  ask,
  findMove: (approved, now) =>
    approved?.context === now?.context ? undefined : "its Kubernetes context changed",
  describeDrift,
};

async function ask(request: PreviewRequest): Promise<PreviewAnswer<ClusterPreview> | undefined> {
  const { host, mask } = request;
  const { cluster } = request.assessment;
  if (!cluster) return undefined;
  const skipped = cluster.changes.flatMap((it) => ("skipped" in it ? it.skipped : []));
  const { objects, gaps, notes, foreseen } = await askCluster(request);
  const preview: ClusterPreview = {
    objects: toShown(objects, mask),
    count: objects.length,
    gaps: [...new Set([...skipped, ...gaps])].slice(0, MOST_CALLS).map(mask),
    notes: notes.map(mask),
  };
  if (!host.kubeContext) return { shown: preview };

  const marks = marksOf(objects);
  const pinned = {
    shown: { ...preview, context: host.kubeContext, ...(marks.length <= MOST_MARKS && { marks }) },
    digest: sha256(JSON.stringify([preview.gaps.length, marks])),
    foreseen,
  };
  const [first, second] = cluster.changes;
  const isComplete = preview.gaps.length === 0;
  if (!first || second || !isComplete || !cluster.isAll || objects.length === 0) return pinned;
  const context = `context ${host.kubeContext}`;
  const environment = cluster.environments?.join(" and ");
  const where = environment ? `${environment} (${context})` : context;
  return { ...pinned, summary: mask(`${first.action} ${describeObjects(objects)}, in ${where}`) };
}

async function askCluster({ config, host, assessment, mask }: PreviewRequest): Promise<Survey> {
  const calls = assessment.cluster?.changes.filter((it) => "dryRun" in it) ?? [];
  if (!host.kubeContext || calls.length === 0) return NOT_ASKED;
  const facts = await machineOf(host, config).facts();
  return survey(openKubectl(facts, host.cwd, host.kubeContext), calls, mask);
}

function toShown(objects: TouchedObject[], mask: PreviewRequest["mask"]): TouchedObject[] {
  let room = FIELDS_OF_ALL;
  return objects.slice(0, OBJECTS_SHOWN).map(({ uid, name, goesWith, fields, ...rest }) => {
    const shown = fields?.slice(0, Math.min(FIELDS_OF_ONE, room)).map(shorten);
    room -= shown?.length ?? 0;
    return {
      ...rest,
      name: mask(name),
      ...(goesWith && { goesWith: mask(goesWith) }),
      ...(fields && { fields: shown, fieldCount: fields.length }),
    };
  });
}
