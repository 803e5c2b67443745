import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { BelayError } from "@/lib/base";
import { planWalls } from "@/lib/engine/guard";
import { fence, fenceSupportHere, localFacts } from "@/lib/platform/machines";
import { findRules, policyHere } from "./local-rules";

/** The terminal sends these to the program as well, which decides what they mean. */
const FROM_TERMINAL = ["SIGINT", "SIGQUIT"] as const;
const PASSED_ON = ["SIGTERM", "SIGHUP"] as const;

/** `belay fence`. Returns the program's exit code. */
export async function runFenced(argv: string[], options: { rules?: string }): Promise<number> {
  const cwd = process.cwd();
  const rules = await findRules(options.rules, cwd);
  const refuse = (why: string): BelayError =>
    new BelayError("unavailable", `${argv[0]} was not started. ${why}`);
  if (!rules) throw refuse(`There is no AGENTS.md in ${cwd} or above it. Name one with --rules.`);
  const [skipped] = rules.skipped;
  if (skipped) throw refuse(`Some of the rules cannot be read. ${skipped.why}`);
  const { obstacle } = await fenceSupportHere();
  if (obstacle) throw refuse(`${obstacle.why} ${obstacle.remedy}`);

  const setting = { cwd, policy: policyHere(rules), facts: localFacts(process.env) };
  const walls = await planWalls(setting, { isBlind: true, changes: [] });
  const [program = "", ...args] = [...fence(walls), ...argv];
  const child = spawn(program, args, { stdio: "inherit" });
  for (const signal of FROM_TERMINAL) process.on(signal, () => undefined);
  for (const signal of PASSED_ON) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}
