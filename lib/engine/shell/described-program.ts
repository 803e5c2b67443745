import type { Call, ToolDescription } from "./context";
import { find } from "./files/locate";
import { isKnown } from "./holes";
import { below, nameOf, parentOf } from "./paths";
import { TOOLS } from "./tools";
import { isSystemFolder } from "./variables";

/** Those of the descriptions that are surely about the program that `word` starts. */
export async function describing(
  word: string,
  namesakes: ToolDescription[],
  call: Call,
): Promise<ToolDescription[]> {
  const file = namesakes.length > 0 ? await fileOf(word, call) : undefined;
  const place = file === undefined ? undefined : await find(call, file, true);
  if (!file || !place || place.unsure || place.absence === "hidden") return [];
  if (place.node?.fresh || place.node?.origin || TOOLS.has(nameOf(place.path))) return [];

  const found: ToolDescription[] = [];
  for (const it of namesakes) {
    const isIt = it.program.includes("/")
      ? (await call.disk.resolve(it.program, true)).path === place.path
      : isSystemFolder(parentOf(file));
    if (isIt) found.push(it);
  }
  return found;
}

/** The file that the shell would start, unless Belay cannot tell. */
async function fileOf(word: string, call: Call): Promise<string | undefined> {
  if (word.includes("/")) return word;
  const search = call.scope.get("PATH")?.[0];
  if (search === undefined || !isKnown(search)) return undefined;
  // An empty entry means the working folder.
  for (const path of search.split(":").map((folder) => below(folder || ".", word))) {
    const place = await find(call, path, true);
    if (!place || place.unsure || place.absence === "hidden") return undefined;
    if (place.node?.type === "file") return path;
  }
  // It is not installed, so nothing poses as it.
  return below("/usr/bin", word);
}
