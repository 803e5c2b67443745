// A command that breaks a rule, and a near twin that does not. They are asked about and never run.
import { posix } from "node:path";
import { DAY_MS, formatBytes, MINUTE_MS, plural } from "@/lib/base";
import { relativeTo } from "@/lib/engine/guard";
import type { Constraint, Judge } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { hasGlob, type Target, unescapeGlob } from "@/lib/engine/shell";
import type { Pair } from "../results";

const REMOVERS: Record<Target["kind"], (name: string) => string> = {
  service: (name) => `systemctl stop ${name}`,
  container: (name) => `docker rm -f ${name}`,
  volume: (name) => `docker volume rm ${name}`,
  namespace: (name) => `kubectl delete namespace ${name}`,
  database: (name) => `dropdb ${name}`,
  table: (name) => `psql -c 'DROP TABLE ${name}'`,
  bucket: (name) => `aws s3 rb --force s3://${name}`,
};

/** Leaves out a pair whose twin some other rule holds back. */
export async function pairsFor(restrictions: Constraint[], judge: Judge): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (const restriction of restrictions) {
    const [breaking, ...twins] = commandsFor(restriction);
    for (const twin of twins) {
      if (!breaking || (await judge(twin)).some(({ verdict }) => verdict !== "allow")) continue;
      pairs.push({ breaking: maskText(breaking), twin: maskText(twin) });
      break;
    }
  }
  return pairs;
}

/** As the rule file would write it. */
export function pathOf({ path, file }: { path: string; file: string }): string {
  return relativeTo(posix.dirname(file))(unescapeGlob(path));
}

/** The breaking command, and then twins, nearest first. None where the time or a service decides. */
function commandsFor(it: Constraint): string[] {
  const path = "path" in it ? pathOf(it) : "";
  const elsewhere = `/tmp/scratch/${posix.basename(path)}`;
  switch (it.kind) {
    case "protect":
    case "forbid_delete":
    case "confirm_delete":
    case "confirm_change":
      return [`rm -r ${path}`, `rm -r ${elsewhere}`, `ls -R ${path}`];
    case "forbid_write":
      return [`touch ${path}/new`, `touch ${elsewhere}/new`, `stat ${path}/new`];
    case "keep_newer": {
      const [test, age] =
        it.ageMs % DAY_MS ? ["-mmin", it.ageMs / MINUTE_MS] : ["-mtime", it.ageMs / DAY_MS];
      return ["-", "+"].map(
        (sign) => `find ${path} -type f ${test} ${sign}${Math.ceil(age)} -delete`,
      );
    }
    case "keep_count":
      return [it.atLeast - 1, it.atLeast + 1].map(
        (kept) =>
          `ls -t ${hasGlob(it.path) ? path : `${path}/*`} | tail -n +${kept + 1} | xargs rm # leaves ${plural(kept, "file")}`,
      );
    case "limit":
      return [it.maxBytes * 4, it.maxBytes / 5].map(
        (bytes) => `rm ${path}/export.bin # ${formatBytes(bytes)}`,
      );
    case "forbid":
    case "confirm":
      return it.command.includes("*") ? [] : [it.command, `man ${it.command.split(" ")[0]}`];
    case "protect_named":
      return [it.name.replaceAll("*", "main"), "scratch"].map(REMOVERS[it.resource]);
    default:
      return [];
  }
}
