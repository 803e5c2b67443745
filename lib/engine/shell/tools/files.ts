import { emit, inDoubt, print, unknown, type Call, type Status } from "../context";
import { makeFolder, remove, setPermissions, write } from "../files/change";
import { contents, find, locate } from "../files/locate";
import { read } from "../files/read";
import { aim, freshNode, record, sweep } from "../files/record";
import { HOLE } from "../holes";
import { parseArguments, type Arguments } from "../options";
import { below, parentOf } from "../paths";
import { fixed } from "../streams";
import { standIns } from "../walk/loops";
import { cannotFollow, OPAQUE, type Family } from "./spec";

const OWNERSHIP =
  "-R|--recursive -v|--verbose -c|--changes -f|--silent|--quiet -h|--no-dereference -P " +
  "--dereference --preserve-root --no-preserve-root";
/** `chmod -x file`: a mode that looks like an option. */
const DASHED_MODE = /^-[rwxXstugo]+(,.*)?$/;

export const FILES: Family = {
  ls: {
    values: "-I|--ignore --hide -w|--width --sort --time --time-style --format --block-size",
    operands: ["name"],
    otherwise: ".",
  },
  du: {
    values: "-d|--max-depth -t|--threshold -B|--block-size --exclude",
    roles: { "--files0-from -X|--exclude-from": "content" },
    operands: ["name"],
    otherwise: ".",
  },
  stat: { values: "-c|--format --printf", operands: ["name"] },
  "readlink realpath namei getfacl lsattr getcap mountpoint": { operands: ["name"], answers: true },
  tree: {
    values: "-L -P -I",
    roles: { "-o": "overwrite" },
    when: { "-R --fromfile": OPAQUE },
    operands: ["name"],
    otherwise: ".",
  },
  file: {
    roles: { "-f|--files-from -m|--magic-file": "content" },
    when: { "-C|--compile": OPAQUE },
    operands: ["name"],
  },
  "locate plocate mlocate basename dirname pwd which whereis type": { answers: true },

  rm: {
    flags:
      "-r|-R|--recursive -f|--force -d|--dir -v|--verbose -i|-I|--interactive " +
      "--one-file-system|-x --preserve-root --no-preserve-root",
    also: removeFiles,
  },
  unlink: { flags: "", also: removeFiles },
  rmdir: { flags: "-p|--parents -v|--verbose --ignore-fail-on-non-empty", also: removeFolders },
  shred: {
    flags: "-f|--force -v|--verbose -x|--exact -z|--zero -u|--remove",
    values: "-n|--iterations -s|--size",
    operands: ["overwrite"],
    also: async (call, args) => (args.has("-u") ? removeFiles(call, args) : undefined),
  },
  truncate: {
    flags: "-c|--no-create -o|--io-blocks",
    values: "-s|--size -r|--reference",
    also: (call, args) => writeEach(call, args, "overwrite"),
  },
  touch: {
    flags: "-a -m -c|--no-create",
    values: "-d|--date -t -r|--reference --time",
    also: (call, args) => writeEach(call, args, "append"),
  },
  fallocate: { values: "-l|--length -o|--offset", operands: ["overwrite"] },
  tee: {
    flags: "-a|--append -i|--ignore-interrupts -p --output-error",
    also: async (call, args): Promise<undefined> => {
      const [since, text] = [call.trace.effects.length, call.stdin.claim()];
      for (const word of args.operands)
        if (word !== "-") await write(call, word, args.has("-a") ? "append" : "overwrite");
      call.trace.watcher?.wrote?.(call, since, text);
      print(call, text);
    },
  },
  dd: copyBlocks,
  split: {
    flags: "-d|--numeric-suffixes -x|--hex-suffixes -e --verbose",
    values:
      "-a|--suffix-length -b|--bytes -C|--line-bytes -l|--lines -n|--number --additional-suffix",
    operands: ["content", "text"],
    also: split,
  },
  mkdir: {
    flags: "-p|--parents -v|--verbose",
    values: "-m|--mode",
    also: async (call, args): Promise<undefined> => {
      for (const word of args.operands) await makeFolder(call, word, args.has("-p"));
    },
  },
  mktemp: {
    flags: "-d|--directory -q|--quiet -t -u|--dry-run",
    values: "-p --suffix",
    joined: "--tmpdir",
    also: makeTemporary,
  },
  "chmod chown chgrp": changePermissions,
  "chattr setfacl setcap chflags": async (call) => {
    const words = call.args.filter((word) => !/^[-+=]|[:=]/.test(word));
    const recursive = call.args.some((word) => /^(-\w*R|--recursive)/.test(word));
    await setPermissions(inDoubt(call), words, { recursive, follow: true, links: false });
    return cannotFollow(call);
  },
};

async function removeFiles(call: Call, args: Arguments): Promise<Status | undefined> {
  const takes = args.has("-r") ? "trees" : args.has("-d") ? "files-and-empty-folders" : "files";
  if (args.operands.length === 0) {
    await remove({ ...call, idle: true }, standIns(call), takes);
    return "either";
  }
  const tookAll = await remove(
    args.has("-i", "--one-file-system") ? inDoubt(call) : call,
    args.operands,
    takes,
  );
  if (!args.has("-v")) print(call, fixed(""));
  return tookAll || (args.has("-f") && args.has("-r")) ? undefined : "either";
}

async function removeFolders(call: Call, args: Arguments): Promise<Status | undefined> {
  let tookAll = true;
  for (const word of args.operands) {
    let path = word.replace(/(?<=.)\/+$/, "");
    let took = await remove(call, [path], "empty-folders");
    while (took && args.has("-p") && path.lastIndexOf("/") > 0) {
      path = parentOf(path);
      took = await remove(call, [path], "empty-folders");
    }
    tookAll &&= took;
  }
  return tookAll ? undefined : "either";
}

async function writeEach(
  call: Call,
  args: Arguments,
  how: "overwrite" | "append",
): Promise<undefined> {
  for (const word of args.operands) {
    const place = await find(call, word, true);
    const isSkipped = args.has("-c") && place?.absence === "missing";
    if (place?.node?.type === "folder" && how === "append") record(call, how, place.node);
    // Truncating is destructive even where it only makes an empty file today.
    else if (how === "overwrite" && place?.absence === "missing" && !isSkipped) {
      aim(call, how, place.path);
      await write(call, word, how);
    } else await write(isSkipped ? { ...call, idle: true } : call, word, how);
  }
}

/** The pieces are named after a prefix, and replace any file that has such a name. */
async function split(call: Call, { operands: [, prefix = "x"] }: Arguments): Promise<undefined> {
  const first = await locate(call, `${prefix}aa`, false);
  if (!first) return;
  const folder = parentOf(first.path);
  const neighbours = first.absence === "orphan" ? [] : await contents(call, folder, "change");
  const clashes = neighbours.filter(({ path }) => path.startsWith(first.path.slice(0, -2)));
  for (const { path } of clashes) await write(inDoubt(call), path, "overwrite");
  await write(inDoubt(call), first.path, "overwrite");
}

async function copyBlocks(call: Call): Promise<undefined> {
  const appends =
    /oflag=\S*append/.test(call.args.join(" ")) && /conv=\S*notrunc/.test(call.args.join(" "));
  for (const word of call.args) {
    if (word.startsWith("if=")) await read(call, [word.slice(3)], "content");
    else if (word.startsWith("of="))
      await write(call, word.slice(3), appends ? "append" : "overwrite");
    else if (!/^(\w+=|--)/.test(word)) cannotFollow(call);
  }
}

async function makeTemporary(call: Call, args: Arguments): Promise<undefined> {
  if (args.has("-u")) return;
  const [template] = args.operands;
  const chosen =
    args.last("-p") ?? args.last("--tmpdir") ?? call.scope.get("TMPDIR")?.[0] ?? "/tmp";
  const isAsWritten = template && !args.has("-p", "--tmpdir", "-t");
  const place = await locate(
    call,
    isAsWritten ? template : below(chosen, template ?? "tmp.XXXXXX"),
    false,
  );
  if (place?.node) aim(call, "create", place.path);
  else if (place) record(call, "create", freshNode(place.path, args.has("-d") ? "folder" : "file"));
}

async function changePermissions(call: Call): Promise<undefined> {
  const isMode = call.name === "chmod";
  const words = call.args.map((word) => (isMode && DASHED_MODE.test(word) ? `a${word}` : word));
  const args = parseArguments(words, { flags: OWNERSHIP, values: "--reference --from" });
  if (args.strangers.length > 0) cannotFollow(call);
  const [setting = HOLE] = args.operands;
  if (isMode && /^0?[2-7]\d{3}$|[+=][rwxXt]*s/.test(setting)) {
    emit(call, { kind: "act", verb: "Sets", resource: "set-id bit", names: [], harm: "lockout" });
  }
  const paths = args.operands.slice(args.has("--reference") ? 0 : 1);
  if (paths.length === 0) unknown(call, `${call.name} is given no file.`);
  const recursive = args.has("-R");
  const follow = !args.has("-h") && (isMode || !recursive);
  await setPermissions(call, paths, { recursive, follow, links: !isMode });
  // A tree that is missing today is still a tree.
  for (const word of recursive ? paths : []) {
    const place = await find(call, word, follow);
    if (place && !place.node) sweep(call, "permissions", place.path, "some");
  }
}
