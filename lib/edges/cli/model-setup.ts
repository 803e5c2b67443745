import { createInterface } from "node:readline/promises";
import { formatBytes } from "@/lib/base";
import type { ModelService, ModelStatus } from "@/lib/platform/models";

/** Finds the model, reports each change of its state, and installs it after one yes. */
export async function setUpModel(models: ModelService, yes: boolean): Promise<void> {
  let shown = "";
  const show = (status: ModelStatus): void => {
    const line = describe(status);
    if (line !== shown && line !== "") console.log(line);
    shown = line;
  };
  models.onChange(show);
  const status = await models.refresh();
  show(status);
  if (status.state !== "needs_consent") return;

  if (yes || (await askAtTerminal(models))) show(await models.install());
  else if (models.status().state === "needs_consent") {
    console.log("To install it, press the button on the dashboard or start again with --yes.");
    console.log("To plan with a hosted model and no Ollama, choose one in Settings, under Models.");
  }
}

async function askAtTerminal(models: ModelService): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  // Not as a terminal, so that Ctrl-C still stops Belay.
  const prompt = createInterface({ input: process.stdin, output: process.stdout, terminal: false });
  const answeredElsewhere = new AbortController();
  const unsubscribe = models.onChange(({ state }) => {
    if (state !== "needs_consent") answeredElsewhere.abort();
  });
  const answer = await prompt
    .question("Install now? [y/N] ", { signal: answeredElsewhere.signal })
    .catch(() => "");
  unsubscribe();
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}

function describe(status: ModelStatus): string {
  switch (status.state) {
    case "starting":
      return "";
    case "off":
      return "No model is used, so tasks cannot be planned. Typed commands work.";
    case "needs_consent":
      return `${status.problem} ${status.offer}`;
    case "installing": {
      const { step, doneBytes = 0, totalBytes } = status;
      if (!totalBytes) return step;
      // In tenths, so that a log file gets ten lines and not thousands.
      return `${step}: ${Math.floor((doneBytes / totalBytes) * 10) * 10}% of ${formatBytes(totalBytes)}`;
    }
    case "failed":
      return `${status.problem} ${status.remedy}`;
    case "ready":
      return `Planning with ${status.model}${status.weak ? ", which is a weak model" : ""}.`;
  }
}
