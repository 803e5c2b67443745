// Shows the plan of a Terraform or OpenTofu apply, and has that very plan applied.
import { formatList, sha256 } from "@/lib/base";
import { type Foreseen, relativeTo } from "@/lib/engine/guard";
import { type Deed, keyOfCall, nameOf, type Previewable } from "@/lib/engine/shell";
import { machineOf } from "@/lib/platform/machines";
import { digestOfHeld, hold } from "../held-files";
import { callsOfKind, type Preview, type PreviewAnswer, type PreviewRequest } from "../preview";
import { type Made, makePlan } from "./make-plan";
import {
  closeProject,
  commandLike,
  findObstacle,
  placeOf,
  planCommandOf,
  whyNotAllowed,
} from "./permission";
import { type Action, type Plan, readPlan } from "./read-plan";
import {
  describeCounts,
  describeDrift,
  fingerprintOf,
  outlineOf,
  type PlanPreview,
  planSchema,
  showPlan,
} from "./shown";
import { describeSubstitute, optionsFor, whyAsTyped } from "./substitute";

type Call = Previewable<"terraform">;
type Answer = PreviewAnswer<PlanPreview>;

/** What came of trying. `failure` is a sentence, and is there whenever `plan` is not. */
interface Attempt extends Pick<Made, "file" | "state"> {
  plan?: Plan;
  failure?: string;
}

const NAMED_IN_GAP = 3;
/** How each action meets the rules. A forgotten resource stays, and so is no deletion. */
const DEEDS: [Action, verb: string, does: Deed[], isLoss: boolean][] = [
  ["destroy", "Destroys", ["delete"], true],
  ["replace", "Replaces", ["delete", "create"], true],
  ["forget", "Forgets", ["update"], true],
  ["update", "Updates", ["update"], false],
  ["create", "Creates", ["create"], false],
];

export const terraformPreview: Preview<typeof planSchema> = {
  schema: planSchema,
  isSlow: (assessment) => callsOfKind(assessment, "terraform").length > 0,
  ask,
  describeDrift,
};

async function ask(request: PreviewRequest, earlier?: PlanPreview): Promise<Answer | undefined> {
  const { assessment, mask } = request;
  const [call, ...others] = callsOfKind(assessment, "terraform");
  if (!call || assessment.verdict === "deny") return undefined;
  const isOnlyCall = assessment.previewable?.isOnlyCall === true;
  const { plan, file, state, failure } = await attempt(request, call);

  const unseen = [
    followsChange(call) &&
      plan &&
      "It was planned without what the command does first, which may change the plan.",
    others.length > 0 && "The command applies more than once, and only the first is planned.",
    plan?.isPartial && "The plan holds deferred changes or actions that Belay cannot list.",
  ].filter((it) => typeof it === "string");
  const isWhole = plan !== undefined && unseen.length === 0;
  const shown: PlanPreview = {
    ...(plan ? showPlan(plan, mask) : { resources: [], outputs: [] }),
    gaps: [failure ?? [], unseen, plan ? findLimits(plan) : []].flat().map(mask),
    isAll: isWhole && isOnlyCall,
    planFile: call.planFile && mask(call.planFile),
    digests: {
      file: file && sha256(file),
      state: state && sha256(state),
      outline: plan && outlineOf(plan),
      variables: plan && request.executor?.sign(plan.variables),
    },
  };
  const answer: Answer = {
    shown,
    digest: sha256(
      JSON.stringify([
        call.planFile && shown.digests.file,
        plan?.changes.map(fingerprintOf),
        unseen,
      ]),
    ),
    summary: shown.isAll
      ? mask(`${describeCounts(shown)} in ${describePlace(request, call)}`)
      : undefined,
    foreseen: plan && [{ call: keyOfCall(call.by), actions: actionsOf(plan), isWhole }],
  };
  if (!file) return answer;
  const why = whyAsTyped(request, call);
  const heldFile = request.executor?.heldFile;
  if (why || !heldFile) return { ...answer, shown: { ...shown, whyAsTyped: why } };

  const options = optionsFor(call, plan?.lacksVariables ?? false);
  const isStillGood = earlier && (await stillHolds(earlier, shown, heldFile));
  if (!isStillGood) await hold(heldFile, file);
  const saved = isStillGood
    ? planSchema.parse(earlier)
    : { ...shown, runs: mask(describeSubstitute(call, options)), prompts: call.prompts };
  return {
    ...answer,
    shown: saved,
    digest: sha256(JSON.stringify(saved.digests)),
    substitute: {
      command: commandLike(call, ["apply", ...options, heldFile], request.host.cwd),
      file: heldFile,
      // A saved plan is applied without Terraform's own question, and only an approval replaces that.
      needsApproval: call.prompts,
      secrets: plan?.secretVariables ?? [],
    },
  };
}

async function attempt(request: PreviewRequest, call: Call): Promise<Attempt> {
  const { host, config, executor } = request;
  const machine = machineOf(host, config);
  // In a hook, these hold the agent's own variables, and so its credentials.
  const facts = (await request.setting?.())?.facts;
  if (!facts) return { failure: "Belay makes a plan only for a command that bash runs." };
  const obstacle = findObstacle(call, request.assessment, facts);
  if (obstacle) return { failure: `Belay made no plan, as ${obstacle}.` };
  if (call.planFile !== undefined && followsChange(call))
    return {
      failure: `The command may write ${call.planFile} before it applies it. To see that plan, apply it in a command of its own.`,
    };

  const planCommand = planCommandOf(call, host.cwd);
  const planning = await request.check(planCommand);
  const refusal = whyNotAllowed(call, planCommand, planning);
  if (refusal && call.planFile === undefined) return { failure: refusal };

  const folder = placeOf(call, "folder") ?? call.cwd;
  const canFence = !(await machine.fenceSupport()).obstacle;
  const walls = canFence
    ? closeProject((await executor?.wallsFor(planning)) ?? [], folder, host.cwd, facts)
    : undefined;
  const { file, json, state, error } = await makePlan({
    call,
    folder,
    facts,
    walls,
    mayRun: !refusal,
  });
  const plan = json === undefined ? undefined : readPlan(json);
  if (plan) return { plan, file, state };
  const cause = error ?? "its answer was not understood";
  if (call.planFile === undefined) return { failure: `The plan failed: ${cause}.` };
  return {
    file,
    failure: (!error && refusal) || `The plan in ${call.planFile} could not be read: ${cause}.`,
  };
}

function followsChange(call: Call): boolean {
  return call.followsChange || call.followsShell;
}

/** Whether the plan that a person saw is still on disk, and is what a plan made now would do. */
async function stillHolds(
  earlier: PlanPreview,
  now: PlanPreview,
  heldFile: string,
): Promise<boolean> {
  const [was, is] = [earlier.digests, now.digests];
  // A plan that the command names can be copied again.
  if (now.planFile !== undefined || !earlier.runs) return false;
  // Terraform refuses a saved plan if the state, or a variable in a file, has changed since.
  const isSame = (["state", "variables", "outline"] as const).every((it) => was[it] === is[it]);
  return isSame && was.file === (await digestOfHeld(heldFile));
}

/** What even a whole plan cannot show. */
function findLimits({ changes, lateReads }: Plan): string[] {
  const some = (names: string[]): string =>
    formatList(
      names.length > NAMED_IN_GAP
        ? [...names.slice(0, NAMED_IN_GAP), `${names.length - NAMED_IN_GAP} more`]
        : names,
    );
  const provisioned = changes.filter((it) => it.provisioners.length > 0);
  const kinds = formatList([...new Set(provisioned.flatMap((it) => it.provisioners))]);
  return [
    kinds &&
      `A provisioner (${kinds}) may run for ${some(provisioned.map((it) => it.address))}. No plan shows what that does.`,
    lateReads.length > 0 &&
      `Values from ${some(lateReads)} are only read while the plan is applied.`,
  ].flatMap((it) => it || []);
}

function actionsOf({ changes }: Plan): Foreseen["actions"] {
  return DEEDS.flatMap(([action, verb, does, isLoss]) => {
    // A resource that was just renamed is still what a rule knew by its old address.
    const names = changes
      .filter((it) => it.action === action)
      .flatMap((it) => [it.address, it.movedFrom ?? []].flat());
    if (names.length === 0) return [];
    const things = names.map((name) => ({ kind: "infrastructure" as const, name }));
    return {
      verb,
      resource: "infrastructure",
      names,
      things,
      deeds: { does },
      ...(isLoss && { harm: "data-loss" as const }),
    };
  });
}

function describePlace({ host }: PreviewRequest, call: Call): string {
  const folder = placeOf(call, "folder") ?? call.cwd;
  const relative = relativeTo(host.cwd)(folder);
  const workspace = placeOf(call, "workspace");
  return `${relative === "." ? nameOf(folder) : relative}${workspace ? `, workspace ${workspace}` : ""}`;
}
