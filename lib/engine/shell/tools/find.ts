import { type Call, type WalkContext, doubtAt, idling, inDoubt, print, unknown } from "../context";
import { remove, write } from "../files/change";
import { absolute, locate } from "../files/locate";
import { read } from "../files/read";
import { sweep } from "../files/record";
import { HOLE, isKnown, showHoles } from "../holes";
import { below, nameOf, parentOf } from "../paths";
import { followRounds } from "../rounds";
import { fixed, Output } from "../streams";
import { type FindAction, type FindCall, hasTest, isAction, parseFind } from "./find-expression";
import { printed, select } from "./find-search";
import type { Family } from "./spec";

const PRINTS = /^-(print[0f]?|ls)$/;
/** Tests that leave out no file. */
const UNSELECTIVE = /^(-depth|-xdev|-mount|-type f|-mindepth [01]|-name \*)$/;
const SETS_PERMISSIONS = /^(sudo (-n )?)?(\S*\/)?ch(mod|own|grp) .* \{\}$/;

export const FIND: Family = { "find gfind": find };

async function find(call: Call): Promise<undefined> {
  const parsed = parseFind(call.args);
  const actions = parsed.expression.filter(isAction);
  await read(call, parsed.roots, "name");
  if (parsed.stranger)
    unknown(call, `Belay cannot follow find with ${showHoles(parsed.stranger)}.`);

  if (actions.every(({ name }) => PRINTS.test(name))) {
    const at = { ...call, scope: call.scope.fork() };
    print(call, () => printed(at, parsed));
    return;
  }

  // Every selection is made before any action is followed, as they all see the same disk.
  const selections = new Map<FindAction, string[]>();
  for (const action of actions.filter(({ name }) => /^-(delete|exec|ok)/.test(name))) {
    selections.set(action, await select(call, parsed, action));
  }
  const aims = call.trace.lastListed;
  if (actions.length > 1) print(call, fixed(HOLE));
  let at = actions.length > 1 ? { ...call, stdout: new Output(doubtAt(call)) } : call;

  for (const action of actions) {
    if (action.name.startsWith("-f")) await write(call, action.words[0] ?? HOLE, "overwrite");
    const paths = selections.get(action);
    if (!paths) continue;
    if (action.name.startsWith("-exec") && SETS_PERMISSIONS.test(action.words.join(" "))) {
      await sweepPermissions(at, parsed, action);
    }
    if (paths.length > 0) await act(at, parsed, action, paths);
    else await act(idling(at), parsed, action, aims);
    if (action.name === "-delete" || action.batched) continue;
    // The command's exit status decides what comes after it.
    at = inDoubt(at);
    if (action !== [...selections.keys()].at(-1) && hasTest(parsed, "!", "-not", "-o", "-or")) {
      unknown(call, "What find selects depends on how one of its commands ends.");
    }
  }
}

async function act(
  at: WalkContext,
  parsed: FindCall,
  action: FindAction,
  paths: string[],
): Promise<void> {
  if (action.name === "-delete") {
    if (!at.idle) await sweepDeletion(at, parsed, action);
    await remove(at, paths, "files-and-empty-folders");
    return;
  }
  const here = action.name.startsWith("-ok") ? inDoubt(at) : at;
  const inFolder = action.name.endsWith("dir");
  if (action.batched && !inFolder) {
    await at.engine.invoke([...action.words.slice(0, -1), ...paths], here);
    return;
  }
  await followRounds(at, paths, async (path) => {
    const scope = at.scope.child();
    const full = absolute(at, path).replace(/(?<=.)\/+$/, "");
    if (inFolder) scope.cwd = isKnown(full) ? parentOf(full) : HOLE;
    const shown = inFolder ? below(".", nameOf(full)) : path;
    await at.engine.invoke(
      action.words.map((word) => word.replaceAll("{}", () => shown)),
      { ...here, scope },
    );
  });
}

async function sweepDeletion(at: WalkContext, parsed: FindCall, action: FindAction): Promise<void> {
  for (const root of filtersOf(parsed, action).length > 0 ? [] : parsed.roots) {
    const node = (await locate(at, root, false))?.node;
    if (node?.type === "folder") sweep(at, "delete", node.path, "all");
  }
}

/** As with `chmod -R`, all of a tree's folders count as the tree, and so does one that is missing. */
async function sweepPermissions(
  at: WalkContext,
  parsed: FindCall,
  action: FindAction,
): Promise<void> {
  const filters = filtersOf(parsed, action);
  if (filters.some((it) => it !== "-type d")) return;
  const follows = parsed.options.some((it) => it === "-H" || it === "-L");
  for (const root of parsed.roots) {
    const place = await locate(at, root, follows);
    if (!place || (place.node && place.node.type !== "folder")) continue;
    sweep(at, "permissions", place.path, place.node && filters.length === 0 ? "all" : "some");
  }
}

/** The parts of the expression that may keep a file from the action. */
function filtersOf({ expression }: FindCall, action: FindAction): string[] {
  const position = expression.indexOf(action);
  return expression.flatMap((item, index) => {
    if (isAction(item)) return index < position && !PRINTS.test(item.name) ? item.name : [];
    const applies = index < position || item[0]?.endsWith("depth");
    return applies && !UNSELECTIVE.test(item.join(" ")) ? item.join(" ") : [];
  });
}
