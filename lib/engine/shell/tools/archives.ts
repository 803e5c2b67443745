import { inDoubt, unknown, type Call, type Status } from "../context";
import { remove, write } from "../files/change";
import { contents, find, locate, prefetch } from "../files/locate";
import { read } from "../files/read";
import { aim, freshNode, record, sweep } from "../files/record";
import { place } from "../files/transfer";
import type { Arguments } from "../options";
import { below } from "../paths";
import { cannotFollow, OPAQUE, runSpec, type Family, type Spec } from "./spec";

const COMPRESSOR_FLAGS =
  "-# --fast --best -d|--decompress|--uncompress -z|--compress -k|--keep -f|--force -q|--quiet " +
  "-c|--stdout|--to-stdout -t|--test -l|--list -v|--verbose -n|--no-name -r|--recursive " +
  "-e|--extreme --rsyncable --rm";
const TAR_VALUES = "fCTXbI";
const TAR: Spec = {
  flags:
    "-c|--create -r|--append -u|--update -x|--extract|--get -t|--list -d|--diff|--compare " +
    "-z|--gzip -j|--bzip2 -J|--xz --zstd -a|--auto-compress -v|--verbose -O|--to-stdout " +
    "-p|--preserve-permissions -P|--absolute-names -h|--dereference -S|--sparse --remove-files " +
    "--numeric-owner --one-file-system --xattrs --acls --wildcards --totals --null --exclude-vcs " +
    "--no-same-owner --ignore-failed-read --warning -k|--keep-old-files --overwrite",
  values: "-f|--file -C|--directory --exclude --strip-components -b --owner --group",
  roles: { "-X|--exclude-from": "content", "-T|--files-from -I|--use-compress-program": "opaque" },
  also: tar,
};

export const ARCHIVES: Family = {
  "gzip gunzip pigz unpigz": compressor(".gz", "-p|--processes"),
  "bzip2 bunzip2": compressor(".bz2", ""),
  "xz unxz": compressor(".xz", "-T|--threads"),
  "zstd unzstd": compressor(".zst", "-T|--threads"),
  "tar gtar bsdtar": (call) => runSpec(TAR, call, withDashes(call.args)),
  zip: {
    flags: "-# -r|--recurse-paths -q|--quiet -v|--verbose -j|--junk-paths -y|--symlinks -m|--move",
    when: { "-x|--exclude -i|--include -@": OPAQUE },
    operands: ["text", "linked-tree"],
    also: async (call, args): Promise<undefined> => {
      const [archive = "-", ...paths] = args.operands;
      if (archive !== "-")
        await write(call, /\.[^/]*$/.test(archive) ? archive : `${archive}.zip`, "overwrite");
      if (args.has("-m")) await remove(call, paths, args.has("-r") ? "trees" : "files");
    },
  },
  unzip: {
    flags: "-l -t -p -v -Z -z -q -o -n -j",
    values: "-d",
    operands: ["content", "text"],
    also: async (call, args): Promise<undefined> => {
      if (!args.has("-l", "-t", "-p", "-v", "-Z", "-z"))
        await extract(call, args.last("-d") ?? ".");
    },
  },
  zipinfo: { operands: ["name"] },
};

function compressor(suffix: string, values: string): Spec {
  const also = async (call: Call, args: Arguments): Promise<Status | undefined> => {
    const words = args.operands.filter((word) => word !== "-");
    if (args.has("-c", "-t", "-l")) {
      await read(call, words, args.has("-r") ? "tree" : "content");
      return args.has("-t") ? "either" : undefined;
    }
    await prefetch(call, words);
    for (const word of words) {
      const node = args.has("-r") ? (await find(call, word, false))?.node : undefined;
      const inside =
        node?.type === "folder" ? await contents(call, node.path, "change") : undefined;
      const files = inside?.filter(({ type }) => type !== "folder").map(({ path }) => path);
      for (const file of files ?? [word]) await convert(call, args, file, suffix);
    }
    return undefined;
  };
  return { flags: COMPRESSOR_FLAGS, values, also };
}

async function convert(call: Call, args: Arguments, word: string, suffix: string): Promise<void> {
  const source = await locate(call, word, false);
  if (!source) return;
  const expands = args.has("-d") || /^[gb]?un/.test(call.name);
  const node = source.absence === "hidden" ? freshNode(source.path, "file") : source.node;
  // gzip also tries the name with its suffix, and knows other suffixes such as .tgz.
  if (expands && !word.endsWith(suffix)) {
    unknown(call, `Belay cannot tell what ${call.name} makes of ${word}.`);
    if (node?.type === "file") record(inDoubt(call), "convert", node);
    return;
  }
  const output = expands ? word.slice(0, -suffix.length) : word + suffix;
  const isAwkward =
    node?.type !== "file" ||
    word.endsWith(suffix) !== expands ||
    (await find(call, output, false))?.node;
  if (!node || node.type === "folder" || (isAwkward && !args.has("-f"))) {
    return aim(call, "convert", source.path);
  }
  await read(call, [word], "content");
  await place(call, output, {}, "always");
  const keeps = suffix === ".zst" ? !args.has("--rm") : args.has("-k");
  if (!keeps) record(call, "convert", node);
}

/** `tar czf a.tgz` is `tar -c -z -f a.tgz`. */
function withDashes([first = "", ...rest]: string[]): string[] {
  if (!/^[a-zA-Z]+$/.test(first)) return [first, ...rest];
  const options = [...first].map((it) => [
    `-${it}`,
    ...(TAR_VALUES.includes(it) ? rest.splice(0, 1) : []),
  ]);
  return [...options.flat(), ...rest];
}

async function tar(call: Call, args: Arguments): Promise<undefined> {
  const archive = args.last("-f") ?? "-";
  const folders = args.all("-C");
  const [folder = "."] = folders;
  // A colon names another machine.
  if (/^[^/]*:/.test(archive) || folders.length > 1) cannotFollow(call);

  if (!args.has("-c", "-r", "-u")) {
    await read(call, [archive], "content");
    if (args.has("-x") && !args.has("-O")) await extract(call, folder);
    return;
  }
  // `-C` applies only to the paths after it.
  const turn = call.args.findLastIndex((word) => word === folder || word.endsWith(`=${folder}`));
  const paths = args.operands.map((word) => {
    const isBefore = folders.length === 0 || call.args.lastIndexOf(word) < turn;
    return word.startsWith("/") || isBefore ? word : below(folder, word);
  });
  await read(call, paths, args.has("-h") ? "linked-tree" : "tree");
  if (archive !== "-") await write(call, archive, args.has("-c") ? "overwrite" : "append");
  if (!args.has("--remove-files")) return;
  if (args.has("-h")) cannotFollow(call);
  const contentsOf = paths.map((path) => path.replace(/\/\.$/, ""));
  await remove(args.has("--exclude", "-X") ? inDoubt(call) : call, contentsOf, "trees");
  if (paths.includes(".")) cannotFollow(call);
}

async function extract(call: Call, folder: string): Promise<void> {
  const target = await locate(call, folder, true);
  if (target) sweep(call, "overwrite", target.path, "some");
  unknown(call, "Belay cannot tell which files unpacking the archive would replace.");
}
