// A plan as it is stored and shown, and how two of them differ.
import { z } from "zod";
import { formatList, formatNumber, groupBy, plural, sha256 } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { spellPath } from "./attributes";
import { type Action, ACTIONS, type Plan, type ResourceChange } from "./read-plan";

const RESOURCES_SHOWN = 200;
const ATTRIBUTES_SHOWN = 20;
const VALUE_CHARACTERS = 160;
const LEAD_IN_CHARACTERS = 30;
const LONGEST_MASKED = 20_000;

const VERBS: Record<Action, string> = {
  destroy: "destroys",
  replace: "replaces",
  forget: "forgets",
  update: "updates",
  create: "creates",
  import: "imports",
  move: "moves",
};
const REASONS: Record<string, string> = {
  replace_because_tainted: "It is tainted.",
  replace_by_request: "The command asks for it with -replace.",
  replace_by_triggers: "Its replace_triggered_by changed.",
  delete_because_no_resource_config: "It is no longer in the configuration.",
  delete_because_no_module: "Its module is no longer in the configuration.",
  delete_because_count_index: "Its index is beyond the count.",
  delete_because_each_key: "Its key is no longer in for_each.",
  delete_because_wrong_repetition: "Its count or for_each was added or removed.",
};

const attribute = z.object({
  name: z.string(),
  before: z.string().optional(),
  after: z.string().optional(),
  isHidden: z.literal(true).optional().describe("It is sensitive, so neither value is given."),
  isUnknown: z.literal(true).optional().describe("Its new value is only known once it is applied."),
  forcesReplacement: z.literal(true).optional(),
});

const resource = z.object({
  address: z.string(),
  action: z.enum(ACTIONS),
  why: z.string().optional(),
  attributes: z.array(attribute).describe(`The first ${ATTRIBUTES_SHOWN} that change.`),
  attributeCount: z.int(),
  fingerprint: z.string().describe("Of its action and its new values, but for sensitive ones."),
});

export const planSchema = z
  .object({
    /** Missing where no plan could be made or read. */
    counts: z.partialRecord(z.enum(ACTIONS), z.int()).optional(),
    resources: z.array(resource).describe(`The first ${RESOURCES_SHOWN}, gravest first.`),
    outputs: z.array(z.string()).describe("The names of the outputs that change."),
    gaps: z.array(z.string()).describe("Why there is no plan, or what it cannot show."),
    isAll: z.boolean().describe("The plan is all that the command does."),
    runs: z.string().optional().describe("What Belay runs in the command's place."),
    prompts: z
      .boolean()
      .optional()
      .describe("It has no -auto-approve, so `runs` holds only if it is approved."),
    whyAsTyped: z.string().optional().describe("Why the command runs as it was typed instead."),
    planFile: z.string().optional().describe("The saved plan that the command itself names."),
    digests: z
      .partialRecord(z.enum(["file", "state", "variables", "outline"]), z.string().optional())
      .describe(
        "Of the saved plan, the state's version, the variables, and what changes in outline.",
      ),
  })
  .describe(
    "For an apply or destroy by Terraform or OpenTofu: its plan, without sensitive values.",
  );

export type PlanPreview = z.output<typeof planSchema>;
type Mask = (text: string) => string;

export function showPlan(
  plan: Plan,
  mask: Mask,
): Pick<PlanPreview, "counts" | "resources" | "outputs"> {
  // Values are shown as JSON, in which a secret's quotes and line breaks are escaped.
  const secrets = plan.secrets.flatMap((it) => [it, JSON.stringify(it).slice(1, -1)]);
  const hide: Mask = (text) => {
    const found = secrets.filter((it) => text.includes(it));
    return mask(found.length > 0 ? maskText(text, found) : text);
  };
  const byAction = groupBy(plan.changes, ({ action }) => action);
  return {
    counts: Object.fromEntries([...byAction].map(([action, { length }]) => [action, length])),
    resources: plan.changes.slice(0, RESOURCES_SHOWN).map((it) => showResource(it, hide, mask)),
    outputs: plan.outputs.slice(0, RESOURCES_SHOWN).map(mask),
  };
}

function showResource(
  change: ResourceChange,
  hide: Mask,
  mask: Mask,
): PlanPreview["resources"][number] {
  const { address, action, attributes, movedFrom, reason = "" } = change;
  const rank = (it: (typeof attributes)[number]): number =>
    it.forcesReplacement ? 0 : it.isUnknown ? 2 : 1;
  const first = attributes.toSorted((a, b) => rank(a) - rank(b)).slice(0, ATTRIBUTES_SHOWN);
  return {
    address: mask(address),
    action,
    why: movedFrom ? mask(`It was ${movedFrom}.`) : REASONS[reason],
    attributes: first.map(({ path, before, after, ...marks }) => {
      const sides = [before, after].map(
        (it) =>
          it && (it.length > LONGEST_MASKED ? `(${plural(it.length, "character")})` : hide(it)),
      );
      return { name: hide(spellPath(path)), ...excerpts(sides), ...marks };
    }),
    attributeCount: attributes.length,
    fingerprint: fingerprintOf(change),
  };
}

/** Long values are cut to where they start to differ. */
function excerpts([before, after]: (string | undefined)[]): { before?: string; after?: string } {
  let same = 0;
  while (before?.[same] !== undefined && before[same] === after?.[same]) same += 1;
  const start = same > VALUE_CHARACTERS / 2 ? same - LEAD_IN_CHARACTERS : 0;
  const end = start + VALUE_CHARACTERS;
  const cut = (text?: string): string | undefined =>
    text && `${start > 0 ? "…" : ""}${text.slice(start, end)}${text.length > end ? "…" : ""}`;
  return { before: cut(before), after: cut(after) };
}

export function fingerprintOf({
  address,
  action,
  attributes,
  provisioners,
}: ResourceChange): string {
  const values = attributes.map(({ path, after, isUnknown }) => [path, after, isUnknown]);
  return sha256(JSON.stringify([address, action, values, provisioners])).slice(0, 16);
}

/** Without values, as a data source or a timestamp can make those differ from one plan to the next. */
export function outlineOf({ changes }: Plan): string {
  const outline = changes.map((it) => [
    it.address,
    it.action,
    it.provisioners,
    it.attributes.map(({ path }) => path),
  ]);
  return sha256(JSON.stringify(outline));
}

/** "Destroys 2, replaces 1 and creates 3 resources". */
export function describeCounts({ counts = {}, outputs }: PlanPreview): string {
  const present = ACTIONS.filter((it) => counts[it]);
  const parts = present.map((action, at) => {
    const count = counts[action] ?? 0;
    return `${VERBS[action]} ${at === present.length - 1 ? plural(count, "resource") : formatNumber(count)}`;
  });
  const none =
    outputs.length > 0
      ? `changes ${plural(outputs.length, "output")} and no resource`
      : "changes no resource";
  return (formatList(parts) || none).replace(/^./, (it) => it.toUpperCase());
}

export function describeDrift(approved: PlanPreview, now: PlanPreview): string | undefined {
  if (now.planFile && approved.digests.file !== now.digests.file)
    return `the plan in ${now.planFile} changed`;
  if (!approved.counts || !now.counts)
    return `its plan can ${now.counts ? "now" : "no longer"} be shown`;
  const added = now.resources.find(
    ({ address, action }) =>
      !approved.resources.some((it) => it.address === address && it.action === action),
  );
  if (added && isAllListed(approved))
    return `its plan now also ${VERBS[added.action]} ${added.address}`;
  // A later step of a plan is shown before it has a saved plan, and is compared by its changes.
  if (now.runs && approved.runs) {
    if (approved.digests.state !== now.digests.state)
      return "the state has changed since, so its saved plan is stale";
    if (approved.digests.variables !== now.digests.variables)
      return "a variable has changed since, so its saved plan is stale";
    return approved.digests.outline === now.digests.outline
      ? "its saved plan is gone"
      : "its plan is no longer the same";
  }
  const altered = now.resources.find((it) =>
    approved.resources.every(({ fingerprint }) => fingerprint !== it.fingerprint),
  );
  if (altered && isAllListed(approved))
    return `its plan now changes ${altered.address} in another way`;
  const isLess = !altered && isAllListed(now) && now.gaps.length <= approved.gaps.length;
  return isLess ? undefined : "its plan is no longer the same";
}

function isAllListed({ counts = {}, resources }: PlanPreview): boolean {
  return Object.values(counts).reduce((sum, it) => sum + it, 0) === resources.length;
}
