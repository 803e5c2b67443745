import { formatBytes } from "@/lib/base";
import { withoutLogin } from "./address";
import { chooseModel, findInstalled, isWeak, machineBehind } from "./choice";
import { describeOffer } from "./install/offer";
import { locateServer, requireSupported } from "./locate";
import type { Server } from "./server";
import { createSetup, type Setup, type SetupOptions } from "./setup";
import { explainSetup } from "./setup-error";

/** One line of `belay doctor`. */
export interface Diagnosis {
  name: string;
  ok: boolean;
  detail: string;
  remedy?: string;
  /** Belay works without it. */
  optional?: boolean;
  /** It is not there at all, as opposed to broken. */
  isAbsent?: boolean;
}

type Condition = Omit<Diagnosis, "name">;

const SAY_YES = "Run `belay start --yes`, or agree in the dashboard, to let Belay do this:";

/**
 * Looks for Ollama and the model as `belay start` would. An Ollama that it has to start gets a
 * port of its own and loads no model, so a Belay running on the same data folder is undisturbed.
 */
export async function diagnoseModels(
  options: SetupOptions,
  chosen?: string | null,
): Promise<[ollama: Diagnosis, model: Diagnosis]> {
  const setup = createSetup(options);
  const { signal } = new AbortController();
  let server: Server | undefined;
  try {
    const ollama = await check("Ollama", async () => {
      server = await locateServer(setup, signal);
      return checkOllama(server, setup);
    });
    return [ollama, await check("Model", () => checkModel(server, setup, signal, chosen))];
  } finally {
    await server?.process?.stop();
  }
}

async function check(name: string, look: () => Promise<Condition>): Promise<Diagnosis> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    const { problem, remedy } = explainSetup(error);
    return { name, ok: false, detail: problem, remedy };
  }
}

function checkOllama(server: Server | undefined, { env, paths }: Setup): Condition {
  if (server === undefined) {
    return {
      ok: false,
      isAbsent: true,
      detail: "Ollama is not running, not on PATH and not in Belay's data folder.",
      remedy: `${SAY_YES} ${describeOffer(chooseModel(env, machineBehind(undefined, env)), true)}`,
    };
  }
  requireSupported(server);
  const where = {
    OLLAMA_HOST: `answers at ${withoutLogin(server.url)}, which OLLAMA_HOST names`,
    "default address": `answers at ${server.url}`,
    PATH: `is on PATH, and Belay starts it. Its log is ${paths.log}`,
    own: `is installed in ${paths.program}, and Belay starts it. Its log is ${paths.log}`,
  };
  return { ok: true, detail: `Ollama ${server.version} ${where[server.origin]}.` };
}

async function checkModel(
  server: Server | undefined,
  { env }: Setup,
  signal: AbortSignal,
  chosen?: string | null,
): Promise<Condition> {
  const usual = chooseModel(env, machineBehind(server?.url, env));
  const choice = chosen ? { ...usual, accepted: [chosen] } : usual;
  const id = chosen ?? choice.wanted.id;
  if (server === undefined) {
    const detail = `${id} cannot be looked for without Ollama.`;
    return { ok: false, detail, remedy: "Get Ollama working first." };
  }
  const found = await findInstalled(server.url, choice, signal);
  if (found === undefined) {
    const remedy = chosen
      ? "It was chosen in Settings. Pull it again, or choose another."
      : `${SAY_YES} ${describeOffer(choice, false)}`;
    return { ok: false, detail: `The model ${id} is not installed.`, remedy };
  }
  const detail = `${found.name} is installed (${formatBytes(found.size)}).`;
  if (!isWeak(found)) return { ok: true, detail };
  return {
    ok: true,
    detail: `${detail} It is a weak model: expect poor plans, which the guard checks like any other.`,
    remedy:
      "For better plans, choose a larger model such as qwen3:8b, in Settings or by OLLAMA_MODEL.",
  };
}
