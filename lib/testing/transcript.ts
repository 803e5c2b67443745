// An autonomous host, where only a doubt about the context holds back a deletion.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { finishes, plans } from "./answers";
import { openBelay } from "./belay";
import type { ScriptedReply } from "./scripted-ollama";

const RULES = "```belay\n- protect: host/db\n- allow_delete: host\n```\nOld files lie in `logs`.\n";

export async function openPlanning() {
  const belay = await openBelay();
  const host = await belay.addHost(RULES, "autonomous");
  const write = (name: string, text = name) => writeFileSync(join(host.cwd, name), text);
  for (const folder of ["db", "logs", "data", "data/cache"]) mkdirSync(join(host.cwd, folder));
  for (const name of ["db/live", "logs/old", "data/ledger.csv"]) write(name);
  const script = (...replies: (string | ScriptedReply)[]) =>
    belay.ollama.script(...replies.map((it) => (typeof it === "string" ? plans(it) : it)));
  const rest = (runId: number) =>
    belay.until(runId, "finished", "stopped", "failed", "waiting", "held");
  return {
    ...belay,
    host,
    write,
    script,
    rest,
    /** Runs a task as far as it goes by itself. */
    async plan(task: string, ...replies: (string | ScriptedReply)[]) {
      belay.ollama.reset();
      script(...replies, finishes());
      return rest(await belay.task(task, host.id));
    },
    turn: (index: number) => belay.ollama.requests.at(index)!.messages.at(-1)!.content,
  };
}
