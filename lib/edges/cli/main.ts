import { CommanderError } from "commander";
import { asExpected, systemCode } from "@/lib/base";
import { program } from "./program";

const WRONG_CALL = 2;

// A reader such as `head` may leave early. The work goes on without it.
process.stdout.on("error", (error) => {
  if (systemCode(error) !== "EPIPE") throw error;
});

program.parseAsync().catch((error: unknown) => {
  const expected = asExpected(error);
  if (expected) console.error(expected.message);
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : WRONG_CALL;
});
