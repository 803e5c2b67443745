// What the fence and a rehearsal add to a command. Each pair is timed in turns, so noise meets both.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  checkCommand,
  type CheckRequest,
  findHidden,
  fitToFence,
  planWalls,
  type Policy,
} from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { execute, localFacts, rehearse } from "@/lib/platform/machines";
import { type Figure, median, report, timed } from "./report";

const RULES = `- protect: db
- protect: www
- keep: logs
  newer_than: 7d
- allow_delete: logs`;
const PROTECTED_FILES = 200;
const FILES_IN_FOLDER = 100;
const ROUNDS = 31;
const ENV = { PATH: "/usr/bin:/bin", HOME: tmpdir() };

/** Leaves the tree as it found it but for one file, so that it can be run again and again. */
const REPORT = `/usr/bin/python3 -c 'import os
sizes = [os.path.getsize(it.path) for it in os.scandir("logs/0")]
open("report.txt", "w").write(str(sum(sizes)))'`;
const WALK = `/usr/bin/python3 -c 'import os
print(sum(os.path.getsize(f"{at}/{it}") for at, _, names in os.walk("logs") for it in names))'`;

type Server = Omit<CheckRequest, "command">;

function makeServer(logs: number): Server {
  const cwd = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "belay-fence-")));
  const counts = { logs, db: PROTECTED_FILES / 2, www: PROTECTED_FILES / 2, data: 1 };
  for (const [name, count] of Object.entries(counts)) {
    for (let index = 0; index < count; index++) {
      const folder = join(cwd, name, String(Math.floor(index / FILES_IN_FOLDER)));
      if (index % FILES_IN_FOLDER === 0) fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(join(folder, String(index)), "");
    }
  }
  const policy = { ...rulesOf(cwd, RULES), dataDir: join(cwd, "data") };
  return { cwd, policy, facts: localFacts(ENV), isRunByBelay: true };
}

function rulesOf(folder: string, statements: string): Policy {
  const [file, text] = [join(folder, "AGENTS.md"), ["```belay", statements, "```"].join("\n")];
  fs.writeFileSync(file, text);
  return { constraints: parseRules(text, file).constraints, ruleFiles: [file] };
}

/** With `isFenced`, the time to plan the walls counts too. */
async function run(server: Server, command: string, isFenced: boolean): Promise<number> {
  const fit = fitToFence(await checkCommand({ ...server, command }), false);
  return timed(async () => {
    const { exitCode, output } = await execute({
      ...{ host: { kind: "local", cwd: server.cwd }, dataDir: "", command, timeoutMs: 60_000 },
      ...{ signal: new AbortController().signal, onOutput() {} },
      walls: isFenced ? await planWalls(server, fit) : null,
    });
    if (exitCode !== 0) throw new Error(output);
  });
}

/** From the start of the rehearsal until its list of changes is there. */
function runRehearsed(server: Server, command: string): Promise<number> {
  return timed(async () => {
    const hidden = await findHidden(server);
    const rehearsal = await rehearse({ command, cwd: server.cwd, env: ENV, hidden });
    rehearsal.close();
    const [gap] = rehearsal.observation.gaps;
    if (gap) throw new Error(gap);
  });
}

async function added(
  plain: () => Promise<number>,
  other: () => Promise<number>,
  rounds: number = ROUNDS,
): Promise<number> {
  const differences: number[] = [];
  for (let round = 0; round < rounds; round++) differences.push((await other()) - (await plain()));
  return median(differences);
}

const [small, large] = [makeServer(100), makeServer(100_000)];
const figures: Figure[] = [];
for (const [name, command] of Object.entries({ "a command": "true", "a program": REPORT })) {
  const value = await added(
    () => run(large, command, false),
    () => run(large, command, true),
  );
  figures.push({ name: `the fence adds to ${name}`, value, unit: "ms", target: 20 });
}
const guarded = { ...large, policy: { ...large.policy, ...rulesOf(large.cwd, "- protect: logs") } };
const withTree = await added(
  () => run(guarded, REPORT, false),
  () => run(guarded, REPORT, true),
  5,
);
figures.push({ name: "the fence adds, with 100,000 protected files", value: withTree, unit: "ms" });
for (const [files, server] of Object.entries({ "100": small, "100,000": large })) {
  const value = await added(
    () => run(server, REPORT, false),
    () => runRehearsed(server, REPORT),
  );
  figures.push({ name: `a rehearsal adds, among ${files} files`, value, unit: "ms", target: 150 });
}
const value = await added(
  () => run(large, WALK, false),
  () => runRehearsed(large, WALK),
  5,
);
report([...figures, { name: "a rehearsal adds to a walk of all 100,000", value, unit: "ms" }]);
