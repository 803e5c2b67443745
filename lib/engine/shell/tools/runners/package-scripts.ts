// `npm run` and its kind, which run the scripts that a project's manifest names.
import { fieldsOf } from "@/lib/base";
import type { Call } from "../../context";
import { hasGlob, textMatcher } from "../../glob";
import { HOLE, isKnown } from "../../holes";
import { nameOf } from "../../paths";
import { quote } from "../../quote";
import { followCalls, noteUnread, spell } from "../spellings";
import { enter, nearest, runLine, start } from "./environment";
import { noteIntent } from "./intents";
import { type Manifest, readManifest, readWorkspaces } from "./manifest";
import { type Request, requestOf } from "./script-requests";

export const PACKAGE_RUNNERS =
  /^(npm|pnpm|yarn|bun|node|deno|composer|run-[sp]|npm-run-all|concurrently|turbo|lerna|nx)$/;
const MANIFESTS: Record<string, string[]> = {
  composer: ["composer.json"],
  deno: ["deno.json", "deno.jsonc", "package.json"],
};

export async function followPackageScripts(from: Call, runner: string): Promise<void> {
  const request = requestOf(runner, from.args);
  if (!request) return;
  const call = await enter(from, request.folder, "");
  call.scope.set("npm_execpath", [runner]);
  call.scope.export("npm_execpath");
  const { scripts, args, isLifecycle } = request;
  for (const text of request.commands ?? []) await run(call, undefined, text, []);
  for (const name of isLifecycle ? [] : scripts) {
    spell(call, [runner, "run", name, ...args]);
    if (name.includes(":") || request.orProgram) spell(call, [runner, name, ...args]);
  }
  if (scripts.length === 0) return;

  let isFound = false;
  for (const { manifest, isGuess } of await manifestsFor(call, runner, request)) {
    // What a package runs as it is installed is out of sight in any case.
    if (!manifest && !isLifecycle) noteUnread(call, `the script ${scripts.join(", ")}`, HOLE);
    if (!manifest) continue;
    const follow = async (at: Call): Promise<void> => {
      for (const name of scripts)
        isFound = (await runNamed(at, manifest, name, request)) || isFound;
    };
    await (isGuess || isLifecycle ? followCalls(call, follow, isGuess) : follow(call));
  }
  if (isFound || !request.orProgram) return;
  await followCalls(call, (at) => start(at, [...scripts, ...args]));
  await noteIntent(call, [...scripts, ...args]);
}

async function manifestsFor(
  call: Call,
  runner: string,
  { workspaces }: Request,
): Promise<{ manifest?: Manifest; isGuess: boolean }[]> {
  const path = await nearest(call, MANIFESTS[runner] ?? ["package.json"]);
  const own = path === undefined ? [] : [await readManifest(call, path)];
  if (!workspaces) return own.map((manifest) => ({ manifest, isGuess: false }));

  const all = await readWorkspaces(call);
  const picks = (filter: string, manifest?: Manifest): boolean => {
    const names = [String(manifest?.fields.name), nameOf(String(manifest?.fields.name))];
    const isFolder = manifest?.folder.endsWith(`/${filter.replace(/^\.\/|\/$/g, "")}`);
    return !manifest || !!isFolder || names.some((name) => textMatcher(filter).test(name));
  };
  // A filter can also pick by dependencies or by changes, which Belay does not work out.
  const isPlain = workspaces.every((filter) => all.some((it) => it && picks(filter, it)));
  if (!isPlain) return [...own, ...all].map((manifest) => ({ manifest, isGuess: true }));
  const picked = all.filter((it) => workspaces.some((filter) => picks(filter, it)));
  return (all.length > 0 ? picked : own).map((manifest) => ({ manifest, isGuess: false }));
}

/** Runs a script between its pre and post scripts, and says whether the manifest has it. */
async function runNamed(
  call: Call,
  manifest: Manifest,
  wanted: string,
  request: Request,
): Promise<boolean> {
  const scripts = { ...fieldsOf(manifest.fields.scripts), ...fieldsOf(manifest.fields.tasks) };
  const all = Object.keys(scripts);
  const isPattern = !isKnown(wanted) || wanted.startsWith("/");
  if (isPattern) {
    for (const name of all)
      await followCalls(call, (at) => runNamed(at, manifest, name, request), true);
    return true;
  }
  const globbed = hasGlob(wanted) ? all.filter((it) => textMatcher(wanted).test(it)) : [];
  const names = all.includes(wanted) || request.isLifecycle ? [wanted] : globbed;
  for (const name of names) {
    for (const step of request.skipsHooks ? [name] : [`pre${name}`, name, `post${name}`]) {
      if (!all.includes(step)) continue;
      call.trace.inputs.set(`${manifest.path} ${step}`, JSON.stringify(scripts[step]));
      for (const text of [fieldsOf(scripts[step]).command ?? scripts[step]].flat())
        await run(call, manifest.folder, asShell(String(text)), step === name ? request.args : []);
    }
  }
  return names.length > 0;
}

/** In Composer's scripts, `@php` is PHP and any other `@name` is another script. */
function asShell(script: string): string {
  return script.replace(/^@(?=(php|composer) )/, "").replace(/^@/, "composer run-script ");
}

async function run(
  call: Call,
  folder: string | undefined,
  text: string,
  args: string[],
): Promise<void> {
  const script = [text, ...args.map(quote)].join(" ");
  await runLine(call, script, `a script of ${nameOf(call.name)}`, folder);
}
