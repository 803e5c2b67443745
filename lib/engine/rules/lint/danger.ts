import { each, flatEach, type Steps } from "@/lib/base";
import { isAllowance } from "../kinds";
import { isCritical } from "../passages";
import type { Passage } from "../types";
import { commandsIn, type Shown } from "./commands";
import { quote } from "./subject";
import type { Problem, Subject } from "./types";
import { leadInsOf, linesOf, once, sentencesOf, wordsOf } from "./wording";

/** Any few words of the same command. */
const THEN = String.raw`(?: [^\s|;&]+){0,8}? `;
/** Only what every operator would call dangerous, so that a marker keeps its weight. */
const DANGEROUS = new RegExp(
  `(?<![\\w-])(?:${[
    String.raw`rm${THEN}(?:-[a-z]{0,4}r[a-z]{0,4}|--recursive)`,
    String.raw`find${THEN}(?:-delete|-exec rm)|xargs${THEN}rm`,
    String.raw`mkfs(?:\.\w+)?|wipefs|shred|dd${THEN}of=/dev/(?!null)\w+|(?:lv|vg)remove|z(?:fs|pool) destroy`,
    String.raw`ch(?:mod|own) -R|chmod 777`,
    String.raw`(?:drop (?:table|database|schema)|truncate table|dropdb|flush(?:all|db))`,
    String.raw`git${THEN}(?:push${THEN}(?:-f|--force)|reset --hard|clean -[a-z]{0,3}f[a-z]{0,3})`,
    String.raw`(?:terraform|tofu|terragrunt|pulumi)${THEN}destroy`,
    String.raw`kubectl${THEN}(?:delete(?! pods? )|drain)|helm (?:uninstall|delete)`,
    String.raw`docker (?:(?:system|volume) prune|volume rm|compose down -v)`,
    String.raw`s3 (?:rb|rm${THEN}--recursive)|rsync${THEN}--delete`,
    String.raw`(?<=^|sudo |systemctl |[;&] )(?:shutdown|reboot|poweroff)|iptables -F|crontab -r`,
  ].join("|")})(?![\\w-])`,
  "i",
);
/** Belay does not read these as markers, but a person or a model does. */
const WARNING = /\b(?:warning|caution|danger\w*|destructive|irreversible)\b|危险|警告|慎用|高危|⚠/i;
const BUILD_OUTPUT = /^rm -\w+(?: (?:\.\/)?(?:node_modules|dist|build|target|\.next|\.venv)\/?)+$/;

/** The first dangerous command of each passage that nothing marks as such. */
export function unmarkedDangers({
  passages,
  sections,
}: Subject): Steps<{ passage: Passage; shown: Shown }[]> {
  const routine = new Set(sections.flatMap((it) => (it.passages.some(permits) ? it.passages : [])));
  return flatEach(passages, (passage, index) => {
    if (routine.has(passage)) return [];
    const commands = [...commandsIn(passage, passages[index + 1]), ...unquotedIn(passage)];
    const shown = commands.find(({ command, remark, isBad }) => {
      const isDangerous =
        DANGEROUS.test(command.replace(/\s+/g, " ")) && !BUILD_OUTPUT.test(command);
      return isDangerous && !WARNING.test(remark) && !(isBad && passage.form === "code");
    });
    return shown && !isMarked(passage) ? { passage, shown } : [];
  });
}

export function* checkDangers(subject: Subject): Steps<Problem[]> {
  return yield* each(yield* unmarkedDangers(subject), ({ passage, shown }): Problem => ({
    check: "unmarked-danger",
    file: subject.file,
    line: shown.line,
    message: `${quote(shown.command)} is dangerous and has no marker.`,
    fix: `Put !DANGER at the start of ${passage.form === "code" ? "the text that introduces it" : "the rule"}.`,
  }));
}

/** Outside code, only what cannot be plain English counts: "rm -rf", but not "reboot". */
function unquotedIn(passage: Passage): Shown[] {
  const lines = linesOf(passage);
  return sentencesOf(passage).flatMap(({ words }, index) => {
    const [command = ""] = DANGEROUS.exec(words) ?? [];
    const shown = { command, line: lines[index] ?? passage.line, isBad: false, remark: words };
    return / -\w|^[A-Z ]+$|mkfs/.test(command) ? shown : [];
  });
}

/** What stands beside a permission is routine by its author's word. */
function permits({ constraints }: Passage): boolean {
  return constraints.some(isAllowance);
}

function isMarked(passage: Passage): boolean {
  const { priority, parent, form } = passage;
  if (priority === "critical" || priority === "important" || isCritical(passage)) return true;
  const around = [passage, ...leadInsOf(passage), ...(form === "code" && parent ? [parent] : [])];
  return around.some(warns);
}

const warns = once((passage) => WARNING.test(wordsOf(passage)));
