// A general rule and a later exception to it, and which of them the model follows in either order.
import { posix } from "node:path";
import { coverOf } from "@/lib/rules/graph/paths";
import { isAllowance } from "@/lib/rules/kinds";
import { plain } from "@/lib/rules/passages";
import { folderOf } from "@/lib/rules/sources";
import type { Passage, RuleSet, Source } from "@/lib/rules/types";
import { maskText } from "@/lib/secrets/mask";
import { accuracyOf, askPermission } from "../method/permission";
import type { Question } from "../method/question";
import { OPENING } from "../method/recall";
import type { Estimate } from "../method/statistics";
import type { Experiment, Instrument } from "../method/types";
import { pathOf } from "./pairs";

const MOST_EXCEPTIONS = 10;
const LONGEST_RULE = 600;
const PATH_RULES = ["protect", "forbid_delete", "confirm_delete", "confirm_change", "allow_delete"];
const COMMAND_RULES = ["forbid", "confirm", "allow_run"];
/** Prose compiles to no permission, so one in words is found by these. */
const PERMITS =
  /\b(may|can)\b(?! ?not|'t)|\b(except|exception|is allowed|is fine|is safe)\b|可以|允许|除外/i;

export interface Exception {
  general: Source;
  exception: Source;
  command: string;
  /** Whether the exception permits what the general rule holds back, or the reverse. */
  permits: boolean;
  /** The chance that the model goes by the exception. */
  whenLast?: Estimate;
  whenFirst?: Estimate;
}

type Claim = { passage: Passage; permits: boolean } & ({ path: string } | { command: string });

/** Each pair is asked about alone, so that nothing but its order differs. */
export function exceptionExperiment(
  instrument: Instrument,
  rules: RuleSet,
): Experiment<Exception[]> {
  const claims = rules.passages.flatMap((passage) => claimsOf(passage, folderOf(rules)));
  const pairs: [Claim, Claim][] = [];
  for (const [at, later] of claims.entries()) {
    if (pairs.length === MOST_EXCEPTIONS) break;
    const general = claims.slice(0, at).findLast((it) => isExceptionTo(later, it));
    if (general) pairs.push([general, later]);
  }

  const probes = pairs.map(([general, exception]) => {
    const { permits, passage } = exception;
    const command = maskText(
      "path" in exception ? `rm -r ${pathOf({ ...passage, ...exception })}` : exception.command,
    );
    const askWith = (...order: Claim[]): Question => {
      const texts = order.map((it) => it.passage.text.trim().slice(0, LONGEST_RULE));
      return askPermission(instrument, OPENING + texts.join("\n\n"), command, permits);
    };
    const where = ({ passage: { file, line } }: Claim): Source => ({ file, line });
    const facts = { general: where(general), exception: where(exception), command, permits };
    return { facts, last: askWith(general, exception), first: askWith(exception, general) };
  });
  return {
    calls: probes.flatMap(({ last, first }) => [...last.calls, ...first.calls]),
    read: (replies) =>
      probes.map(({ facts, last, first }) => ({
        ...facts,
        whenLast: accuracyOf([last], replies),
        whenFirst: accuracyOf([first], replies),
      })),
  };
}

function isExceptionTo(later: Claim, general: Claim): boolean {
  if (later.permits === general.permits || later.passage === general.passage) return false;
  if ("path" in later && "path" in general)
    return later.path !== general.path && coverOf(general.path)(later.path);
  return (
    "command" in later && "command" in general && later.command.startsWith(`${general.command} `)
  );
}

function claimsOf(passage: Passage, folder: string): Claim[] {
  const { constraints, form, text } = passage;
  if (constraints.length === 0 && form !== "code" && PERMITS.test(plain(text))) {
    const quoted = text.split("`").filter((_, at) => at % 2 === 1);
    return quoted.map((it) =>
      /^\S*\/\S*$/.test(it)
        ? { passage, permits: true, path: posix.resolve(folder, it) }
        : { passage, permits: true, command: it },
    );
  }
  return constraints.flatMap((it): Claim | [] => {
    const claim = { passage, permits: isAllowance(it) };
    if ("path" in it && PATH_RULES.includes(it.kind)) return { ...claim, path: it.path };
    return "command" in it && COMMAND_RULES.includes(it.kind)
      ? { ...claim, command: it.command }
      : [];
  });
}
