import { emit, inDoubt, type Call, type Status } from "../context";
import { makeFolder, remove } from "../files/change";
import { contents, find, locate, prefetch } from "../files/locate";
import { read } from "../files/read";
import { sweep } from "../files/record";
import { copy, destinations, move, place, type Clobber } from "../files/transfer";
import type { Arguments } from "../options";
import { below, nameOf, parentOf } from "../paths";
import { cannotFollow, OPAQUE, type Family } from "./spec";

const COMMON = "-f|--force -i|--interactive -v|--verbose -T|--no-target-directory";
const TARGET = "-t|--target-directory";
const SPARING = "-n|--no-clobber -u|--update";

export const COPYING: Family = {
  mv: {
    flags: `${COMMON} ${SPARING}`,
    values: TARGET,
    also: async (call, args): Promise<undefined> => {
      for (const [from, to] of await pairs(call, args)) await move(call, from, to, clobber(args));
    },
  },
  cp: {
    flags:
      `${COMMON} ${SPARING} -r|-R|--recursive -a|--archive -p|--preserve --no-preserve ` +
      "-P|-d|--no-dereference -L|--dereference --reflink --sparse --remove-destination",
    values: TARGET,
    also: async (call, args): Promise<undefined> => {
      const recursive = args.has("-r", "-a");
      const follow = args.has("-L") || !(recursive || args.has("-P"));
      const how = {
        clobber: clobber(args),
        recursive,
        follow,
        replace: args.has("--remove-destination"),
      };
      for (const [from, to] of await pairs(call, args)) await copy(call, from, to, how);
    },
  },
  install: {
    flags: "-c -D -d|--directory -p|--preserve-timestamps -v|--verbose -T|--no-target-directory",
    values: `${TARGET} -m|--mode -o|--owner -g|--group`,
    also: install,
  },
  "ln link": {
    flags: `${COMMON} -s|--symbolic -n|-h|--no-dereference -r|--relative`,
    values: TARGET,
    also: link,
  },
  rsync: {
    flags:
      "-a|--archive -r|--recursive -v|--verbose -z|--compress -h|--human-readable -q|--quiet " +
      "-P|--progress -l -p -t -g -o -D -A -X -S -W -c|--checksum -i|--itemize-changes --stats " +
      "--partial --info --numeric-ids -u|--update --ignore-existing -n|--dry-run " +
      "--delete|--del|--delete-before|--delete-during|--delete-after --remove-source-files",
    values: "--bwlimit --timeout --exclude --include -e|--rsh",
    when: { "--exclude --include -e|--rsh": OPAQUE },
    also: synchronize,
  },
};

async function pairs(call: Call, args: Arguments): Promise<[string, string][]> {
  await prefetch(call, args.operands);
  const folder = args.last("-t");
  if (folder !== undefined) return destinations(call, args.operands, folder, "folder");
  const isLink = call.name === "ln";
  const [target = "", ...sources] = args.operands.toReversed();
  if (sources.length === 0)
    return isLink ? destinations(call, [target], ".", "folder") : (cannotFollow(call) ?? []);
  const unfollowed = isLink && args.has("-n") ? "either-unfollowed" : "either";
  return destinations(call, sources.reverse(), target, args.has("-T") ? "file" : unfollowed);
}

function clobber(args: Arguments): Clobber {
  if (args.has("-n") && !args.has("-f", "-i", "-u")) return "never";
  return args.has("-n", "-i", "-u") ? "maybe" : "always";
}

async function install(call: Call, args: Arguments): Promise<undefined> {
  if (args.has("-d")) {
    for (const word of args.operands) await makeFolder(call, word, true);
    // It also resets the mode of folders that exist.
    return cannotFollow(call);
  }
  for (const [from, to] of await pairs(call, args)) {
    if (args.has("-D") && to.includes("/")) await makeFolder(call, parentOf(to), true);
    await copy(call, from, to, {
      clobber: "always",
      recursive: false,
      follow: true,
      replace: true,
    });
  }
}

async function link(call: Call, args: Arguments): Promise<undefined> {
  const replaces = args.has("-f") ? "always" : args.has("-i") ? "maybe" : "never";
  for (const [from, to] of await pairs(call, args)) {
    if (args.has("-s")) {
      const target = args.has("-r") ? (await locate(call, from, true))?.path : from;
      if (target === undefined || args.strangers.length > 0) cannotFollow(call);
      await place(call, to, { type: "link", target }, replaces);
    } else {
      // A hard link is a way to read the file later under another name.
      await read(call, [from], "content");
      const node = (await locate(call, from, false))?.node;
      const { type = "file", target, inode = 0, hardLinks = 1 } = node ?? {};
      await place(call, to, { type, target, inode, hardLinks: hardLinks + 1 }, replaces);
    }
  }
}

async function synchronize(call: Call, args: Arguments): Promise<Status | undefined> {
  const isRemote = (word: string): boolean => /^[^/]*:/.test(word);
  const [target = "", ...sources] = args.operands.toReversed();
  const recursive = args.has("-a", "-r");
  if (args.operands.some(isRemote)) {
    emit(call, { kind: "network" });
    await read(
      call,
      sources.filter((word) => !isRemote(word)),
      "tree",
    );
    const folder =
      isRemote(target) || args.has("-n") ? undefined : await locate(call, target, true);
    if (folder) sweep(call, "overwrite", folder.path, "some");
    return cannotFollow(call);
  }
  if (args.has("-n") || sources.length === 0) return void (await read(call, args.operands, "name"));

  const at = args.has("--exclude", "--include") ? inDoubt(call) : call;
  for (const source of sources.reverse()) {
    const isFolder = (await find(call, source, false))?.node?.type === "folder";
    if (isFolder || target.endsWith("/")) await makeFolder(at, target, false);
    const [[, named = target] = []] = await destinations(at, [source], target, "either");
    const to = source.endsWith("/") || nameOf(source) === "." ? below(target, ".") : named;
    if (isFolder && args.has("--delete")) await removeExtras(at, source, to);
    // Files that are already the same are skipped.
    await copy(at, source, to, { clobber: "maybe", recursive, follow: false, replace: true });
    if (args.has("--remove-source-files")) await removeSources(at, source);
  }
  return undefined;
}

async function removeExtras(call: Call, source: string, target: string): Promise<void> {
  const folder = (await locate(call, target, true))?.node;
  for (const { path, type } of folder ? await contents(call, folder.path, "change") : []) {
    const original = await find(call, source + path.slice(folder?.path.length), false);
    const isExtra = !original?.node || (original.node.type === "folder") !== (type === "folder");
    if (isExtra && call.disk.overlay.nodes.get(path) !== null) await remove(call, [path], "trees");
  }
}

async function removeSources(call: Call, source: string): Promise<void> {
  const node = (await locate(call, source, false))?.node;
  const entries = node?.type === "folder" ? await contents(call, node.path, "change") : [];
  const files = [node, ...entries].flatMap((it) => (it && it.type !== "folder" ? it.path : []));
  await remove(call, files, "files");
}
