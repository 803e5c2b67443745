// Ollama's own log, which is the only place where it says that it cut a prompt.
import { formatNumber, sha256 } from "@/lib/base";
import type { Store } from "@/lib/platform/db";

interface Imported {
  /** Lines of Ollama's, whatever they say. */
  lines: number;
  added: number;
  known: number;
}

interface LoggedCut {
  at: Date;
  message: string;
  lineDigest: string;
}

const BATCH = 200;
/** Journald and Docker put their own words around the line, or hold it in a JSON string. */
const LINE = /time=(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)) level=\w+ source=\S+ msg=/;
const CUT = /^\\?"([a-z -]+)\\?"((?: \w+=-?\d+)*)/;

type Wording = (field: (name: string) => string) => string;

const WORDINGS = new Map<string, Wording>([
  [
    "truncating input prompt",
    (field) =>
      `A prompt of ${field("prompt")} tokens did not fit a window of ${field("limit")}. ` +
      `Ollama kept the first ${field("keep")} tokens and the end.`,
  ],
  [
    "truncating input messages which exceed context length",
    () => "Ollama dropped the oldest messages of a chat that did not fit its window.",
  ],
  [
    "context limit hit - shifting",
    (field) =>
      `An answer filled a window of ${field("limit")}, ` +
      `and Ollama dropped ${field("discard")} earlier tokens to go on.`,
  ],
]);

/** A line that was imported before is not added again. */
export async function importServerLog(store: Store, log: AsyncIterable<string>): Promise<Imported> {
  const imported = { lines: 0, added: 0, known: 0 };
  const batch: LoggedCut[] = [];
  async function flush(): Promise<void> {
    const cuts = batch.splice(0);
    const added = await addNew(store, cuts);
    imported.added += added;
    imported.known += cuts.length - added;
  }

  for await (const line of log) {
    const [start, time = ""] = LINE.exec(line) ?? [];
    if (!start) continue;
    imported.lines += 1;
    const cut = readCut(new Date(time), line.slice(line.indexOf(start) + start.length));
    if (cut && batch.push(cut) === BATCH) await flush();
  }
  await flush();
  return imported;
}

function readCut(at: Date, text: string): LoggedCut | undefined {
  const [, what = "", fields = ""] = CUT.exec(text) ?? [];
  const wording = WORDINGS.get(what);
  if (!wording || Number.isNaN(at.getTime())) return undefined;
  const message = wording((name) => {
    const digits = new RegExp(` ${name}=(\\d+)`).exec(fields)?.[1];
    return digits ? formatNumber(Number(digits)) : "?";
  });
  return { at, message, lineDigest: sha256(`${at.getTime()} ${what}${fields}`) };
}

function addNew(store: Store, cuts: LoggedCut[]): Promise<number> {
  return store.transact(async (tx) => {
    const fresh = new Map(cuts.map((cut) => [cut.lineDigest, { ...cut, kind: "logged" as const }]));
    const where = { lineDigest: { in: [...fresh.keys()] } };
    for (const { lineDigest } of await tx.cutPrompt.findMany({ where }))
      fresh.delete(lineDigest ?? "");
    return (await tx.cutPrompt.createMany({ data: [...fresh.values()] })).count;
  });
}
