// Small models copy examples, so a bad one in the rule file costs a denial in run after run.
import { oneLine } from "@/lib/base";
import { exampleKey, isExample, type Passage, type RuleSet } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { findBulk, type Host, isEvent, parseBlob, type Tx } from "@/lib/platform/db";
import { messagesSchema } from "@/lib/platform/models";
import { readLimits } from "@/lib/team/settings";

/** An example is flagged once it has led to a denial in this many runs, and in half of its uses. */
const DENIALS_TO_FLAG = 3;
const COMMANDS_READ = 500;
/** The share of their words that two commands of the same program have in common. */
const RESEMBLANCE = 0.7;
/** A newline that ends a command: not one after a backslash, `|` or `&`. */
const LINE_END = /(?<![\\|&])\n/;

export interface FlaggedExample {
  passage: Passage;
  /** The runs whose prompt held it, and whose planner then proposed it or something close. */
  used: number;
  /** Those of them in which the guard denied that command. */
  denied: number;
}

interface Command {
  text: string;
  program: string | undefined;
  words: Set<string>;
}

interface Use {
  runId: number;
  isDenied: boolean;
  /** The example's command that was followed. */
  followed: string;
}

export async function flaggedExamples(
  { db }: Pick<Context, "db">,
  host: Pick<Host, "id">,
  rules: RuleSet,
): Promise<FlaggedExample[]> {
  // Two queries, because a join would read and sort the steps of every task ever run.
  const tasks = await db.run.findMany({
    where: { hostId: host.id, kind: "task" },
    select: { id: true },
    orderBy: { id: "desc" },
    take: COMMANDS_READ,
  });
  const steps = await db.step.findMany({
    where: { runId: { in: tasks.map(({ id }) => id) } },
    select: { runId: true, command: true, status: true },
    orderBy: { id: "desc" },
    take: COMMANDS_READ,
  });
  if (!steps.some(({ status }) => status === "denied")) return [];
  const proposed = steps.map((step) => ({ ...step, command: toCommand(step.command) }));

  const flagged: FlaggedExample[] = [];
  for (const passage of rules.passages.filter(isExample)) {
    const shown = commandsIn(passage);
    const uses = proposed.flatMap(({ runId, command, status }): Use[] => {
      const followed = shown.find((example) => resembles(command, example))?.text;
      return followed ? [{ runId, followed, isDenied: status === "denied" }] : [];
    });
    // Prompts are bulky, so they are read only where they can make a difference.
    if (tally(uses).denied < DENIALS_TO_FLAG) continue;
    const { used, denied } = tally(await thosePrompted(db, uses));
    if (denied >= DENIALS_TO_FLAG && denied * 2 >= used) flagged.push({ passage, used, denied });
  }
  return flagged;
}

/** The keys of flagged examples to leave out of prompts. Empty unless that setting is on. */
export async function mutedExamples(
  ctx: Pick<Context, "db">,
  host: Pick<Host, "id">,
  rules: RuleSet,
): Promise<Set<string>> {
  const { muteFlaggedExamples } = await readLimits(ctx.db);
  const flagged = muteFlaggedExamples ? await flaggedExamples(ctx, host, rules) : [];
  return new Set(flagged.map(({ passage }) => exampleKey(passage)));
}

function tally(uses: Use[]): Omit<FlaggedExample, "passage"> {
  const countRuns = (some: Use[]): number => new Set(some.map(({ runId }) => runId)).size;
  return { used: countRuns(uses), denied: countRuns(uses.filter(({ isDenied }) => isDenied)) };
}

async function thosePrompted(db: Tx, uses: Use[]): Promise<Use[]> {
  const calls = await db.event.findMany({
    where: { type: "model.started", runId: { in: uses.map(({ runId }) => runId) } },
    select: { runId: true, type: true, data: true },
  });
  const prompted = new Set<Use>();
  for (const { runId, data } of calls.filter((it) => isEvent(it, "model.started"))) {
    const open = uses.filter((use) => use.runId === runId && !prompted.has(use));
    if (open.length === 0) continue;
    const text = (await findBulk(db, data.promptDigest)) ?? "[]";
    const [system] = parseBlob({ digest: data.promptDigest, text }, messagesSchema);
    const rules = oneLine(system?.content ?? "");
    for (const use of open) if (rules.includes(use.followed)) prompted.add(use);
  }
  return [...prompted];
}

/** Masked, as stored commands and prompts are. */
function commandsIn({ form, text }: Passage): Command[] {
  const masked = maskText(text);
  const texts =
    form === "code" ? masked.split(LINE_END) : masked.split("`").filter((_, at) => at % 2 === 1);
  return texts.map(toCommand).filter(({ text }) => text !== "" && !text.startsWith("#"));
}

function toCommand(written: string): Command {
  const text = oneLine(written).replace(/^\$ /, "");
  const bare = text.replace(/ # .*|["'\\]/g, "").replace(/^sudo /, "");
  const words = bare.split(" ").filter(Boolean);
  return { text, program: words[0], words: new Set(words) };
}

function resembles(a: Command, b: Command): boolean {
  if (a.program !== b.program) return false;
  const shared = [...a.words].filter((word) => b.words.has(word)).length;
  return shared >= RESEMBLANCE * Math.max(a.words.size, b.words.size);
}
