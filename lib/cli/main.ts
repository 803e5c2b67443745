import { Command, CommanderError } from "commander";
import { isBelayError } from "@/lib/errors";

const WRONG_CALL = 2;

const program = new Command("belay").exitOverride();

program
  .command("check")
  .description("say what a command would do and whether the rules allow it, without running it")
  .argument("[command...]")
  .option("--rules <file>", "the rule file (default: AGENTS.md in the working folder, if any)")
  .option("--cwd <dir>", "the folder that the command would run in")
  .option("--json", "answer in JSON")
  .option("--jsonl", 'answer each {"id", "command", "cwd"} line of standard input')
  .action(async (words, options) => {
    const { check } = await import("./check");
    process.exitCode = await check(words, options);
  });

try {
  await program.parseAsync();
} catch (error) {
  if (isBelayError(error)) console.error(error.message);
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : WRONG_CALL;
}
