import { emit, type Call } from "../../context";
import { remove } from "../../files/change";
import { find } from "../../files/locate";
import { read } from "../../files/read";
import { sweep } from "../../files/record";
import { HOLE } from "../../holes";
import type { Arguments } from "../../options";
import { nameOf } from "../../paths";
import { isSecretPath } from "../../secrets";
import { isOn, named } from "../choices";
import { receive } from "../containers/inside";
import { acts, REPORTS, type Behaviour, type Spec } from "../spec";

const BUCKET = /^(?:s3|gs):\/\/([^/]*)/;
const DRY = "--dryrun";

function inBuckets(words: string[]): Behaviour {
  return {
    names: words,
    targets: named(
      "bucket",
      words.map((it) => BUCKET.exec(it)?.[1] ?? it),
    ),
  };
}

function secretsIn(words: string[]): Behaviour {
  return { secret: words.find((it) => BUCKET.test(it) && (isSecretPath(it) || /[*?[]/.test(it))) };
}

/** `dryRunFlag` differs by tool: to `gsutil cp`, `-n` means something else. */
function transfer(mode: "copy" | "move" | "sync", dryRunFlag: string = DRY): Spec {
  return {
    switches: `${dryRunFlag} -r|-R|--recursive --delete|-d|--delete-unmatched-destination-objects`,
    refine: (args) => {
      if (isOn(args, DRY)) return undefined;
      const [to = HOLE, ...sources] = args.operands.toReversed();
      const changed = [to, ...(mode === "move" ? sources : [])].filter((it) => BUCKET.test(it));
      const loses =
        args.has("--delete") || (mode === "move" && sources.some((it) => BUCKET.test(it)));
      const action = loses
        ? acts("Replaces and deletes", "objects in", "data-loss")
        : acts("Writes", "objects to");
      if (changed.length > 0) return { ...action, ...inBuckets(changed) };
      if (to !== "-" && !to.startsWith("/dev/")) return undefined;
      return { ...secretsIn(sources), opaque: !sources.every((it) => BUCKET.test(it)) };
    },
    also: (call, args) => localSide(call, args, mode),
  };
}

async function localSide(call: Call, args: Arguments, mode: string): Promise<undefined> {
  if (isOn(args, DRY)) return;
  const [to = HOLE, ...sources] = args.operands.toReversed();
  const local = sources.filter((it) => !BUCKET.test(it) && it !== "-");
  await read(call, local, "tree");
  if (mode === "move") await remove(call, local, args.has("-r") ? "trees" : "files");
  if (BUCKET.test(to) || to === "-") return;
  const isMany = mode === "sync" || args.has("-r") || /[*?[]/.test(sources.join(""));
  for (const source of sources) await receive(call, to, isMany ? undefined : nameOf(source));
  const place = args.has("--delete") ? await find(call, to, true) : undefined;
  if (!place?.node) return;
  sweep(call, "delete", place.path, "all");
  emit(call, { kind: "act", ...acts("Deletes", "files in", "data-loss").act, names: [to] });
}

function changes(verb: string, resource: string, harm?: "data-loss" | "lockout"): Spec {
  return {
    ...acts(verb, resource, harm),
    switches: `${DRY} -r|-R|--recursive --force|-f -a|--all-versions`,
    refine: (args) =>
      isOn(args, DRY) ? { act: null } : inBuckets(args.operands.filter((it) => BUCKET.test(it))),
  };
}

/** The file-like commands that `aws s3`, `gsutil` and `gcloud storage` share. */
export const STORAGE: Spec = {
  network: true,
  switches: "--quiet|-q|-m --only-show-errors --no-progress --no-sign-request --no-cli-pager",
  values:
    "--exclude|-x --include --acl --storage-class --sse --sse-kms-key-id --content-type --region " +
    "--cache-control --metadata --expires --source-region --profile --project --output",
  roles: { "--endpoint-url -o --manifest-path --flags-file": "opaque" },
  when: { "--debug -D --log-http": { secret: "the requests' credentials" } },
  commands: {
    "ls|du|stat|version|help": REPORTS,
    cat: { refine: ({ operands }) => secretsIn(operands) },
    "presign|signurl|sign-url": { secret: "a link that needs no login" },
    cp: { ...transfer("copy"), roles: { "-L": "append" }, when: { "-I": { opaque: true } } },
    mv: transfer("move"),
    "sync|rsync": transfer("sync", `${DRY}|--dry-run|-n`),
    mb: changes("Creates", "bucket"),
    rm: changes("Deletes", "objects in", "data-loss"),
    rb: changes("Deletes", "bucket", "data-loss"),
    "acl|iam|defacl": {
      commands: { get: REPORTS, "set|ch": changes("Changes access to", "bucket", "lockout") },
    },
    "lifecycle|versioning|retention": {
      commands: { get: REPORTS, set: changes("Changes what is kept in", "bucket", "data-loss") },
    },
    "cors|label|logging|web": {
      commands: { get: REPORTS, "set|ch": changes("Changes", "bucket") },
    },
  },
};
