import type { Call } from "../context";
import type { Arguments } from "../options";
import { perform } from "./perform";
import { countIn, SPAN, spanMs, storeAt } from "./retention";
import { acts, OPAQUE, type Family } from "./spec";

const VACUUMS = ["--vacuum-time", "--vacuum-size", "--vacuum-files"];
const UNITS = {
  "|s|sec|second|seconds": SPAN.second,
  "m|min|minute|minutes": SPAN.minute,
  "h|hr|hour|hours": SPAN.hour,
  "d|day|days": SPAN.day,
  "w|week|weeks": SPAN.week,
  // To systemd, a month is a twelfth of a year.
  "M|month|months": SPAN.year / 12,
  "y|year|years": SPAN.year,
};

export const JOURNAL: Family = {
  journalctl: {
    values:
      "-u|--unit -S|--since -U|--until -p|--priority -o|--output -t|--identifier -g|--grep " +
      `-c|--cursor ${VACUUMS.join(" ")}`,
    roles: {
      "--cursor-file": "overwrite",
      "--file": "content",
      "-D|--directory": "name",
      "--image": "opaque",
    },
    when: {
      "--rotate --flush --sync --relinquish-var --smart-relinquish-var --update-catalog": acts(
        "Rotates or flushes the",
        "journal",
      ),
      "--setup-keys": OPAQUE,
    },
    also: vacuum,
  },
};

async function vacuum(call: Call, args: Arguments): Promise<undefined> {
  const limits = VACUUMS.filter((option) => args.has(option));
  if (limits.length === 0) return;
  const store = await storeAt(
    call,
    args.last("-D") ?? `${args.last("--root") ?? ""}/var/log/journal`,
  );
  // Each limit deletes on its own, so two of them promise nothing.
  const keeps =
    limits.length > 1
      ? {}
      : {
          keepsMs: spanMs(args.last("--vacuum-time"), UNITS),
          keepsCount: countIn(args.last("--vacuum-files")),
        };
  perform(call, acts("Deletes old entries of the", "journal", "data-loss"), [], {
    retention: { store, ...keeps },
  });
}
