// A project's package.json, and those of its workspaces.
import { fieldsOf } from "@/lib/base";
import type { Call } from "../../context";
import { expandGlob } from "../../files/expand-glob";
import { find } from "../../files/locate";
import { HOLE, isKnown } from "../../holes";
import { below, parentOf } from "../../paths";
import { nearest } from "./environment";

const MAX_MANIFEST_BYTES = 2_000_000;
/** `**` is followed this deep, which keeps the search out of most of node_modules. */
const ANY_DEPTH = ["*", "*/*", "*/*/*"];

export interface Manifest {
  path: string;
  folder: string;
  fields: Record<string, unknown>;
}

/** Undefined if Belay cannot read it. */
export async function readManifest(call: Call, path: string): Promise<Manifest | undefined> {
  try {
    const fields = fieldsOf(JSON.parse((await textOf(call, path)).trim()));
    return { path, folder: parentOf(path), fields };
  } catch {
    return undefined;
  }
}

/** The workspaces of the project around the working folder. An entry that cannot be read is undefined. */
export async function readWorkspaces(call: Call): Promise<(Manifest | undefined)[]> {
  const scope = call.scope.fork();
  for (;;) {
    const path = await nearest({ ...call, scope }, ["pnpm-workspace.yaml", "package.json"]);
    if (path === undefined) return [];
    const patterns = await patternsIn(call, path);
    if (!patterns) return [undefined];
    if (patterns.length > 0) return readAll(call, parentOf(path), patterns);
    if (parentOf(path) === "/") return [];
    scope.cwd = parentOf(parentOf(path));
  }
}

async function patternsIn(call: Call, path: string): Promise<string[] | undefined> {
  if (path.endsWith(".yaml")) {
    const text = await textOf(call, path);
    if (!isKnown(text)) return undefined;
    const { parseYaml } = await import("./yaml");
    const { packages = ["."] } = fieldsOf(parseYaml(text));
    return Array.isArray(packages) ? packages.map(String) : undefined;
  }
  const manifest = await readManifest(call, path);
  const { workspaces = [] } = manifest?.fields ?? {};
  return manifest && [fieldsOf(workspaces).packages ?? workspaces].flat().map(String);
}

async function readAll(
  call: Call,
  root: string,
  patterns: string[],
): Promise<(Manifest | undefined)[]> {
  const paths = new Set<string>();
  for (const pattern of patterns.filter((it) => !it.startsWith("!"))) {
    for (const glob of new Set(ANY_DEPTH.map((depth) => pattern.replace("**", depth)))) {
      const { paths: found, complete } = await expandGlob(
        call.disk,
        below(glob, "package.json"),
        root,
        "hidden",
      );
      if (!complete || glob.includes("{")) paths.add(HOLE);
      for (const path of found) if (!path.includes("node_modules/")) paths.add(below(root, path));
    }
  }
  const manifests: (Manifest | undefined)[] = [];
  for (const path of paths) manifests.push(await readManifest(call, path));
  return manifests;
}

/** An approval is bound to the scripts that run, and not to the rest of the file. */
async function textOf(call: Call, path: string): Promise<string> {
  const place = await find(call, path, true);
  if (place?.node?.type !== "file" || call.disk.overlay.touches(place.path)) return HOLE;
  if (await call.disk.isPrivate(place.path)) return HOLE;
  return (await call.disk.facts.readText(place.path, MAX_MANIFEST_BYTES)) ?? HOLE;
}
