import { existsSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { BelayError, fieldsOf, tryJson } from "@/lib/base";
import {
  type Assessment,
  CANNOT_TELL,
  checkCommand,
  HIGH_RISK,
  type Policy,
  type Verdict,
} from "@/lib/engine/guard";
import { MAIN_FILES, pathsOf } from "@/lib/engine/rules";
import { loadRules, localFacts } from "@/lib/platform/machines";
import { type Answer, asJson, asText } from "./check-output";
import { commandOf } from "./command-line";
import { findDataDir } from "./data-dir";
import { printOnce } from "./print-once";

interface CheckOptions {
  rules?: string;
  cwd?: string;
  sudo?: boolean;
  rehearse?: boolean;
  json?: boolean;
  jsonl?: boolean;
}

const EXIT_CODES: Record<Verdict, number> = { allow: 0, deny: 1, ask: 3 };
const EXAMPLE = "belay check 'rm -rf /tmp/cache'";

/** `belay check`. Returns the exit code. */
export async function check(words: string[], options: CheckOptions): Promise<number> {
  const cwd = resolve(options.cwd ?? ".");
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new BelayError("invalid", `${cwd} is not a folder. Give --cwd a folder that exists.`);
  }
  if (options.jsonl && words.length > 0) {
    throw new BelayError(
      "invalid",
      "--jsonl reads commands from standard input. Leave out the command.",
    );
  }
  const command = commandOf(words);
  if (!options.jsonl && command.trim() === "") {
    throw new BelayError("invalid", `There is no command to check. Give one in quotes: ${EXAMPLE}`);
  }

  const policy = await policyFor(options.rules, cwd);
  const checkOne = options.rehearse
    ? (await import("./check-rehearsing")).checkByRehearsal
    : checkCommand;
  const judge = (text: string, folder: string): Promise<Assessment> =>
    checkOne({ command: text, cwd: folder, policy, facts: localFacts(process.env, options) });
  if (options.jsonl) return answerLines(judge, cwd);

  const assessment = await judge(command, cwd);
  printOnce(options.json ? JSON.stringify(asJson(assessment)) : asText(assessment, policy, cwd));
  return EXIT_CODES[assessment.verdict];
}

async function policyFor(file: string | undefined, cwd: string): Promise<Policy> {
  const dataDir = findDataDir();
  const path = file ?? MAIN_FILES.map((name) => join(cwd, name)).find(existsSync);
  if (path === undefined) return { constraints: [], ruleFiles: [], dataDir };
  const rules = await loadRules(path);
  for (const { why } of rules.skipped) console.error(`${why} Until then, no permission counts.`);
  return {
    constraints: rules.constraints,
    ruleFiles: pathsOf(rules),
    dataDir,
    hostNames: [hostname()],
  };
}

async function answerLines(
  judge: (command: string, cwd: string) => Promise<Assessment>,
  cwd: string,
): Promise<number> {
  const { createInterface } = await import("node:readline");
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number += 1;
    if (line.trim() === "") continue;
    const { id = null, command, cwd: folder } = fieldsOf(tryJson(line.trim()));
    const isValid = typeof command === "string" && typeof (folder ?? "") === "string";
    const answer = isValid
      ? asJson(await judge(command, resolve(cwd, String(folder ?? "."))))
      : badLine(number);
    console.log(JSON.stringify({ id, ...answer }));
  }
  return 0;
}

/** One bad line neither ends the stream nor passes. */
function badLine(number: number): Answer {
  const message = `Line ${number} is not a JSON object with a "command" text, such as {"id": "1", "command": "df -h"}.`;
  return {
    verdict: "ask",
    risk: HIGH_RISK,
    labels: ["unknown"],
    summary: CANNOT_TELL,
    reasons: [{ code: "not_checked", message }],
    affected: [],
    exact: false,
  };
}
