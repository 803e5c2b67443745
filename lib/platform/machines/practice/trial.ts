import { MINUTE_MS } from "@/lib/base";
import { commandEnvironment } from "../environment";
import { rehearse } from "../rehearsal/rehearse";
import { practiceFolder } from "./folder";

const NO_PERL = "The script needs Perl, which is not installed.";

/**
 * Makes a function that says why the clean-up script cannot be rehearsed here, if it cannot. Pages
 * ask at every render, so a success is kept, and a failure is kept for a minute.
 */
export function createScriptTrial(dataDir: string): () => Promise<string | undefined> {
  let answer: Promise<string | undefined> | undefined;
  const ask = async (): Promise<string | undefined> => {
    const why = await tryPerl(practiceFolder(dataDir));
    if (why) setTimeout(() => (answer = undefined), MINUTE_MS).unref();
    return why;
  };
  return () => (answer ??= ask());
}

async function tryPerl(cwd: string): Promise<string | undefined> {
  const env = commandEnvironment({ kind: "practice", cwd });
  const command = `command -v perl >/dev/null || echo '${NO_PERL}'`;
  const { observation, output, close } = await rehearse({ command, cwd, env, hidden: [] });
  close();
  const why = observation.gaps[0]?.replace(
    /^It could not be rehearsed/,
    "A rehearsal cannot start here",
  );
  return why ?? (output.includes(NO_PERL) ? NO_PERL : undefined);
}
