// Shows the processes that kill, pkill and killall would hit.
import { z } from "zod";
import { formatDuration, formatList, plural, sha256 } from "@/lib/base";
import { type Foreseen, watchCommand } from "@/lib/engine/guard";
import { maskCommand } from "@/lib/engine/secrets";
import { isKnown, keyOfCall, type Previewable, type Target, type Thing } from "@/lib/engine/shell";
import { callsOfKind, type Preview, type PreviewAnswer, type PreviewRequest } from "../preview";
import { CannotLook, Processes, type Running } from "./look";
import { answerLookups, select } from "./select";

const PROCESSES_SHOWN = 50;
const CHARACTERS_SHOWN = 300;
const MAX_CALLS = 50;
const NAMES_SAID = 3;
const BELAY_SERVER = /belay(\.mjs)? start\b/;
const ENDING = /^(TERM|KILL|INT|QUIT|ABRT)$/;

const hit = z.object({
  pid: z.int(),
  name: z.string(),
  user: z.string(),
  ageMs: z.number().describe("How long it had run when it was listed."),
  commandLine: z.string(),
  unit: z.string().optional().describe("The systemd service that it belongs to."),
  signal: z.string(),
  isBelay: z.boolean(),
});

const schema = z
  .object({
    processes: z
      .array(hit)
      .describe(`The first ${PROCESSES_SHOWN}: Belay itself, then the oldest.`),
    identities: z.array(z.string()).describe("The pid and start time of every one."),
    gaps: z.array(z.string()).describe("Why it may hit other processes."),
  })
  .describe("For kill, pkill and killall: the processes that they would signal.");

export type ProcessesPreview = z.output<typeof schema>;
type Hit = Running & { signal: string; call: Previewable<"signal"> };

export const processesPreview: Preview<typeof schema> = {
  schema,
  ask,
  describeDrift(approved, now) {
    if (now.gaps.length > approved.gaps.length)
      return "the processes that it hits can no longer be listed";
    const added = now.identities
      .filter((it) => !approved.identities.includes(it))
      .map((it) => parseInt(it));
    const reused = added.find((pid) => approved.identities.some((it) => parseInt(it) === pid));
    if (reused) return `pid ${reused} is now another process`;
    return added.length > 0
      ? `it now hits ${countOf(added.length)} that nobody was shown`
      : undefined;
  },
};

async function ask(request: PreviewRequest): Promise<PreviewAnswer<ProcessesPreview> | undefined> {
  const { assessment, host, mask } = request;
  const written = callsOfKind(assessment, "signal");
  // A command on the practice host has a pid namespace of its own, with nothing else in it.
  if (written.length === 0 || !request.setting || host.kind === "practice") return undefined;
  const setting = await request.setting();
  const look = new Processes(setting.facts, host.kind === "ssh");
  const calls = written.every(({ by }) => by.args.every(isKnown))
    ? written
    : (await watchCommand(setting, answerLookups(look))).trace.previewable.filter(
        (it) => it.kind === "signal",
      );
  const { hits, gaps } = await findHits(calls, look);
  if (written[0]?.followsChange)
    gaps.push("An earlier part of the command may start or end processes. These run now.");

  const isBelay = ({ pid, commandLine }: Running): boolean =>
    (host.kind !== "ssh" && pid === process.pid) || BELAY_SERVER.test(commandLine);
  const processes = hits
    .toSorted((a, b) => Number(isBelay(b)) - Number(isBelay(a)) || a.startedAt - b.startedAt)
    .map((it) => {
      const { pid, user, ageMs, unit, signal } = it;
      const [name, commandLine] = [
        mask(it.name),
        shorten(mask(maskCommand(it.commandLine).masked)),
      ];
      return { pid, name, user, ageMs, commandLine, unit, signal, isBelay: isBelay(it) };
    });
  const identities = hits.map(({ pid, startedAt }) => `${pid} ${startedAt}`).sort();
  const isWhole = gaps.length === 0;
  return {
    shown: { processes: processes.slice(0, PROCESSES_SHOWN), identities, gaps: gaps.map(mask) },
    digest: sha256(JSON.stringify([identities, gaps.length])),
    summary: isWhole && assessment.previewable?.isOnlyCall ? summarize(processes) : undefined,
    foreseen: written.flatMap((it) => foresee(it, hits, isWhole)),
  };
}

async function findHits(
  calls: Previewable<"signal">[],
  look: Processes,
): Promise<{ hits: Hit[]; gaps: string[] }> {
  const [hits, gaps] = [new Map<number, Hit>(), new Set<string>()];
  for (const call of calls.slice(0, MAX_CALLS)) {
    try {
      if (call.by.elsewhere) throw new CannotLook(`it runs ${call.by.elsewhere}`);
      const { signal, processes } = await select(call.by, look);
      for (const it of processes)
        if (!hits.has(it.pid) || !call.isGentle) hits.set(it.pid, { ...it, signal, call });
    } catch (error) {
      if (!(error instanceof CannotLook)) throw error;
      gaps.add(`What ${call.by.program} hits cannot be listed: ${error.message}.`);
    }
  }
  if (calls.length > MAX_CALLS) gaps.add(`Only the first ${MAX_CALLS} calls were looked up.`);
  if (await look.hidesOthers())
    gaps.add("This machine may hide other users' processes from Belay.");
  return { hits: [...hits.values()], gaps: [...gaps] };
}

/** A rule may know a process by its own name or by its service's. */
function foresee(
  { by, isGentle }: Previewable<"signal">,
  all: Hit[],
  isWhole: boolean,
): Foreseen[] {
  // One call as written, such as a loop's, may turn out to be several.
  const hits = all.filter(({ call }) =>
    by.args.every(isKnown)
      ? keyOfCall(call.by) === keyOfCall(by)
      : call.by.program === by.program && call.isGentle === isGentle && !by.elsewhere,
  );
  if (hits.length === 0) return [];
  const names = [...new Set(hits.map(({ name }) => name))];
  const units = [...new Set(hits.flatMap(({ unit }) => unit ?? []))];
  const things: Thing[] = [
    ...names.map((name): Thing => ({ kind: "process", name })),
    ...units.map((name): Thing => ({ kind: "service", name })),
  ];
  const targets = [...names, ...units].map((name): Target => ({ kind: "service", name }));
  const doing = isGentle ? { verb: "Signals" } : { verb: "Stops", harm: "outage" as const };
  const actions = [{ ...doing, resource: "process", names, things, targets }];
  return [{ call: keyOfCall(by), actions, isWhole }];
}

/** "Ends nginx (pid 812, running for 3 days)". */
function summarize(processes: ProcessesPreview["processes"]): string {
  const [first, second] = processes;
  if (!first) return "Finds no process to signal right now";
  const verb = ENDING.test(first.signal) ? "Ends" : `Sends SIG${first.signal} to`;
  const names = [...new Set(processes.map((it) => (it.isBelay ? "Belay itself" : it.name)))];
  if (!second)
    return `${verb} ${names[0]} (pid ${first.pid}, running for ${formatDuration(first.ageMs)})`;
  const said = names.length > NAMES_SAID ? [...names.slice(0, NAMES_SAID), "others"] : names;
  return `${verb} ${countOf(processes.length)}: ${formatList(said)}`;
}

function countOf(count: number): string {
  return plural(count, "process", "processes");
}

function shorten(text: string): string {
  return text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN)}…` : text;
}
