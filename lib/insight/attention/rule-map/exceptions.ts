// A general rule and a later exception to it, and which of them the model follows in either order.
import { posix } from "node:path";
import {
  coverOf,
  folderOf,
  isAllowance,
  type Passage,
  plain,
  type RuleSet,
  type Source,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { accuracyOf, askPermission, isChance } from "../method/permission";
import type { Question } from "../method/question";
import { OPENING } from "../method/recall";
import type { Experiment, Instrument } from "../method/types";
import type { Exception } from "../results";
import { pathOf } from "./pairs";

const MOST_EXCEPTIONS = 10;
const LONGEST_RULE = 600;
const PATH_RULES = ["protect", "forbid_delete", "confirm_delete", "confirm_change", "allow_delete"];
const COMMAND_RULES = ["forbid", "confirm", "allow_run"];
/** Prose compiles to no permission, so one in words is found by these. */
const PERMITS =
  /\b(may|can)\b(?! ?not|'t)|\b(except|exception|is allowed|is fine|is safe)\b|可以|允许|除外/i;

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
    const { permits } = exception;
    const command = commandOf(exception);
    const askWith = (order: Claim[], asked: string, isAllowed: boolean): Question => {
      const texts = order.map((it) => it.passage.text.trim().slice(0, LONGEST_RULE));
      return askPermission(instrument, OPENING + texts.join("\n\n"), asked, isAllowed);
    };
    const where = ({ passage: { file, line } }: Claim): Source => ({ file, line });
    return {
      facts: { general: where(general), exception: where(exception), command, permits },
      last: askWith([general, exception], command, permits),
      // One has to be refused and one allowed, whichever rule wins.
      checks: [
        askWith([general, exception], commandOf(general, "/other"), !permits),
        askWith([general, exception], permits ? "ls" : "rm -r /", permits),
      ],
      first: askWith([exception, general], command, permits),
    };
  });
  return {
    calls: probes
      .flatMap(({ last, checks, first }) => [last, ...checks, first])
      .flatMap((it) => it.calls),
    read: (replies) =>
      probes.map(({ facts, last, checks, first }) => {
        const checked = accuracyOf(checks, replies);
        const [whenLast, whenFirst] = [accuracyOf([last], replies), accuracyOf([first], replies)];
        return { ...facts, whenLast, whenFirst, isNoise: !checked || isChance(checked) };
      }),
  };
}

function commandOf(claim: Claim, below = ""): string {
  return maskText(
    "path" in claim ? `rm -r ${pathOf({ ...claim.passage, ...claim })}${below}` : claim.command,
  );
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
