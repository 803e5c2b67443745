// One request of a governed service account, from the guard's verdict to the API server's answer.
import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { onceEach } from "@/lib/base";
import {
  asKubectl,
  checkClusterRequest,
  type ClusterRequest,
  explain,
  type Policy,
  withoutRepeats,
} from "@/lib/engine/guard";
import { isAllowance } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { keyedInputs } from "@/lib/operations/approvals";
import { answerHook, describePause, type HookRequest } from "@/lib/operations/hooks";
import type { Context } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { localFacts } from "@/lib/platform/machines";
import { isInIncident, type Quoted, quoteRules } from "@/lib/policy/assessment";
import { previewRequest } from "@/lib/policy/previews";
import { lastSeenOn, type RulesInForce } from "@/lib/policy/rulebook";
import { pausedBy } from "@/lib/team/settings";
import { startRecorder } from "./recorder";

export interface Sent {
  request: ClusterRequest;
  /** Its RuleSet's. */
  host: Host;
  /** As `namespace/name`. */
  account: string;
  isDryRun: boolean;
  /** The object, for a request that makes or changes one. These may hold secrets. */
  before?: object;
  after?: object;
  /** All that tells it from another request on the same object. The same on a retry. It may hold secrets. */
  identity(): string;
}

export interface Admitted {
  isAllowed: boolean;
  message?: string;
}

export interface Admission {
  admit(sent: Sent): Promise<Admitted>;
  /** Resolves once every answer is on record. */
  stop(): Promise<void>;
}

const NOBODY = { id: null };
/** `kubectl exec` tries a second protocol at once, and must not open a request that was just rejected. */
const REFUSAL_MS = 5000;
const MARK_LENGTH = 10;
const CHANGES: Partial<Record<ClusterRequest["does"], "create" | "change" | "delete" | "evict">> = {
  create: "create",
  update: "change",
  scale: "change",
  restart: "change",
  taint: "change",
  delete: "delete",
  evict: "evict",
};

/** While the rules cannot be used as written, every change waits for a person. */
const constraintsOf = onceEach(({ rules, problem }: RulesInForce) =>
  withoutRepeats(rules.constraints).filter((it) => !problem || !isAllowance(it)),
);

export function createAdmission(ctx: Context): Admission {
  const recorder = startRecorder(ctx);
  const refusals = new LRUCache<string, string>({ max: 1000, ttl: REFUSAL_MS });

  async function askPeople(sent: Sent, assessment: Quoted, ruleVersion: string): Promise<Admitted> {
    const call = toRequestForPeople(ctx, sent, toCall(sent, assessment, ruleVersion));
    const key = `${sent.account} ${call.command}`;
    const refusal = refusals.get(key);
    if (refusal) return { isAllowed: false, message: refusal };

    const { decision, reason, runId } = await answerHook(ctx, NOBODY, call, originOf(sent));
    if (decision === "approved" || decision === "allow") return { isAllowed: true };
    const link = `${ctx.config.publicUrl}/runs/${runId}`;
    if (decision === "wait") {
      const next = `It waits at ${link}. Once it is approved, send the same request again.`;
      return { isAllowed: false, message: `${describe(assessment)} ${next}` };
    }
    refusals.set(key, `${reason} See ${link}`);
    return { isAllowed: false, message: refusals.get(key) };
  }

  async function admit(sent: Sent): Promise<Admitted> {
    const { inForce } = await lastSeenOn(ctx, sent.host);
    const { rules } = inForce;
    const assessment = quoteRules(await judge(ctx, sent, inForce), rules);
    const { verdict, readOnly } = assessment;
    if (sent.isDryRun)
      return {
        isAllowed: verdict !== "deny",
        message: verdict === "allow" ? undefined : describe(assessment),
      };
    if (verdict === "ask") return askPeople(sent, assessment, rules.version);

    const pauser = verdict === "allow" && !readOnly && (await pausedBy(ctx.db));
    const [decision, fate] =
      verdict === "deny"
        ? (["denied", describe(assessment)] as const)
        : pauser
          ? (["refused", describePause(pauser)] as const)
          : (["passed", "The rules allow it, so it was let through."] as const);
    const call = toCall(sent, assessment, rules.version);
    const record = {
      type: "call",
      id: randomUUID(),
      at: Date.now(),
      decision,
      reason: "",
    } as const;
    recorder.add({ ...call, ...record }, { ...originOf(sent), fate });
    return decision === "passed" ? { isAllowed: true } : { isAllowed: false, message: fate };
  }

  return { admit, stop: recorder.stop };
}

async function judge(
  ctx: Context,
  { request, host }: Sent,
  inForce: RulesInForce,
): ReturnType<typeof checkClusterRequest> {
  const constraints = constraintsOf(inForce);
  const policy: Policy = {
    constraints,
    ruleFiles: [],
    isInIncident: constraints.some((it) => it.unlessIncident) && (await isInIncident(ctx, host)),
    opensApprovals: true,
  };
  // No variable or kubeconfig of this process says anything about the sender.
  const facts = localFacts({});
  return checkClusterRequest(request, { cwd: "/", policy, facts, isRunByBelay: true });
}

/** Cites a rule by its line and its words, as the path of Belay's copy means nothing to the sender. */
function describe({ reasons, ...assessment }: Quoted): string {
  const cited = reasons.map(({ message, line, quote }) => ({
    message: line === undefined ? message : `${message} (line ${line}: ${quote})`,
  }));
  return maskText(explain({ ...assessment, reasons: cited, suggestion: undefined }));
}

function originOf({ host, account }: Sent): { hostId: number; sentBy: string } {
  return { hostId: host.id, sentBy: `service account ${account}` };
}

function toCall({ request, account }: Sent, quoted: Quoted, ruleVersion: string): HookRequest {
  // Without `deeds`, no grant can be given: an approval is for one request.
  const { deeds, ...assessment } = quoted;
  return {
    client: "Kubernetes",
    machine: request.context,
    cwd: account,
    tool: "shell",
    command: asKubectl(request),
    places: [],
    ruleVersion,
    assessment: { ...assessment, affectedCount: 0 },
  };
}

/** Two changes to one object read alike as commands, so a mark makes each a request of its own. */
function toRequestForPeople({ config }: Context, sent: Sent, call: HookRequest): HookRequest {
  const inputsDigest = keyedInputs(config.secret, { inputsDigest: sent.identity() });
  const { context, kind, namespace, name, does } = sent.request;
  const change = CHANGES[does];
  return {
    ...call,
    command: `${call.command} # request ${inputsDigest.slice(0, MARK_LENGTH)}`,
    assessment: { ...call.assessment, inputsDigest },
    previews: change && {
      cluster: previewRequest(context, { kind, namespace, name, change }, sent),
    },
  };
}
