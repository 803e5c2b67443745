import { formatBytes } from "@/lib/base";
import type { Choice, ModelSource } from "../choice";
import { ARCHIVE } from "./install-ollama";

/** What a yes would download, and how much. */
export function describeOffer({ wanted, fallback }: Choice, needsOllama: boolean): string {
  const archive = ARCHIVE && ` (up to about ${formatBytes(ARCHIVE.roughBytes)})`;
  const sentences = [
    needsOllama &&
      `Install Ollama in Belay's data folder, from its makers${archive ?? ""} or else from conda-forge.`,
    describeSource(wanted),
    fallback &&
      `If the library cannot be reached, download ${fallback.id} (${sizeOf(fallback)}) ` +
        "from Hugging Face instead, which is a small model.",
  ];
  return sentences.filter(Boolean).join(" ");
}

function describeSource(source: ModelSource): string {
  if (source.kind === "folder") return `Import the model in ${source.id}, which needs no download.`;
  const from = source.kind === "library" ? "Ollama's library" : "Hugging Face";
  return `Download the model ${source.id} (${sizeOf(source)}) from ${from}.`;
}

function sizeOf({ bytes }: ModelSource): string {
  if (bytes !== undefined) return `about ${formatBytes(bytes)}`;
  return "often several GB; the size is shown when the download starts";
}
