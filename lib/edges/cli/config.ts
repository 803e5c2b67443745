// Through the API, so that a pipeline can apply a file from anywhere, and the running Belay sees it at once.
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { BelayError, decodeText, MINUTE_MS, plural, systemCode } from "@/lib/base";
import { type Applied, configJsonSchema, readConfig, secretNamesIn } from "@/lib/operations/config";
import { findServer, Remote } from "./remote";
import { show } from "./terminal";

/** Belay signs in to each new host. */
const ANSWER_MS = 5 * MINUTE_MS;

interface Options {
  server?: string;
  dryRun?: boolean;
  prune?: boolean;
}

export async function exportConfig({ server }: Options): Promise<void> {
  const { text } = await new Remote(findServer(server), ANSWER_MS).get<{ text: string }>("/config");
  console.log(text.trimEnd());
}

export async function applyConfig(path: string, { server, dryRun, prune }: Options): Promise<void> {
  const file = basename(path);
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new BelayError(
      "invalid",
      `${path} cannot be read (${systemCode(error)}). Check the path.`,
    );
  });
  const text = decodeText(bytes, file);
  const names = secretNamesIn(readConfig(file, text).config);
  const secrets = Object.fromEntries(names.map((name) => [name, process.env[name]]));
  const remote = new Remote(findServer(server), ANSWER_MS);
  const { changes, removals, notes } = await remote.post<Applied>("/config", {
    file,
    text,
    secrets,
    dryRun,
    prune,
  });

  const all = [...changes, ...removals];
  const count = plural(all.length, "change");
  const needsPrune = removals.length > 0 && !prune ? ", with --prune" : "";
  const summary = dryRun
    ? `Nothing was changed. It would make ${count}${needsPrune}.`
    : `Made ${count}.`;
  const ending = all.length > 0 ? summary : "Belay already matches the file.";
  show([...all, ...notes.map((it) => `Note: ${it}`), ending].join("\n"));
}

export function printSchema(): void {
  console.log(JSON.stringify(configJsonSchema(), null, 2));
}
