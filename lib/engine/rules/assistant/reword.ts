import { atOnce, escapeRegExp, plural } from "@/lib/base";
import { unmarkedDangers } from "../lint/danger";
import { replaceHidden } from "../lint/hidden";
import { lateKeyword } from "../lint/style";
import { quote } from "../lint/subject";
import type { Subject } from "../lint/types";
import { isRule, MARKER, sentencesOf } from "../lint/wording";
import type { Passage } from "../types";
import type { Draft, Edit } from "./types";

const FILLER =
  /^(?:please )?(?:(?:note|remember|keep in mind|be aware|it(?: is|'s) (?:\w+ )?(?:important|essential|critical|vital)(?: to (?:note|remember))?) that,? )+|^请注意[，,:：]?/i;
const ORDER =
  /^(?:please )?(?:you (?:(?:must|should) )?(?=never|always))?((?:never|always|do not|don't|you must)\b.*)/i;
const CONDITION =
  /^((?:when|whenever|if|while|before|after|during|because|since|once|in order to)\b[^,]*), ([^,;:]*)$/i;
const CHINESE_CONDITION =
  /^((?:在|当|如果|若|为了|由于|因为)[^，,]*)[，,](?:所以|因此)?((?:禁止|严禁|不得|不要|切勿|必须|务必)[^，,；;：:]*)$/;
const MAX_SENTENCE_LENGTH = 500;

export function draftLeads({ passages }: Subject, lines: string[]): Draft[] {
  return passages.flatMap((passage): Draft | [] => {
    const sentence = sentencesOf(passage).find(isRule);
    const keyword = sentence && lateKeyword(sentence);
    const better = keyword && leading(sentence.text);
    const edit = better && replaceIn(passage, lines, sentence.text, better);
    if (!edit) return [];
    return {
      ...{ id: `lead:${passage.line}`, kind: "reword", edits: [edit] },
      title: `Start the rule on line ${passage.line} with its "${keyword}"`,
      why: "A reader who skims, or a prompt that is condensed, gets the order first.",
    };
  });
}

export function draftMarkers(subject: Subject, lines: string[]): Draft[] {
  return atOnce(unmarkedDangers(subject)).flatMap(({ passage, shown }): Draft | [] => {
    const { line, form, parent } = passage;
    const isIntroduced =
      form === "code" && parent?.form !== "heading" && line - (parent?.endLine ?? -2) <= 2;
    const marked = isIntroduced && parent ? parent : passage;
    const edit = marked.form === "code" ? warningAbove(marked, lines) : markerOn(marked, lines);
    if (!edit) return [];
    return {
      ...{ id: `mark:${line}`, kind: "reword", edits: [edit] },
      title: `Mark ${quote(shown.command)} with !DANGER`,
      why: "What is marked goes into every prompt, as a critical rule.",
    };
  });
}

export function draftUnhiding(_: Subject, lines: string[]): Draft[] {
  let count = 0;
  const edits = lines.flatMap((written, index): Edit | [] => {
    // Some of these part two words.
    const shown = replaceHidden(
      written,
      (it) => ((count += 1), /[\v\f\u0085\u2028\u2029]/.test(it) ? " " : ""),
    );
    return shown === written ? [] : { line: index + 1, endLine: index + 1, lines: [shown] };
  });
  if (count === 0) return [];
  const title = `Remove ${plural(count, "hidden character")}`;
  const why = "A model reads them, and a reviewer cannot see them.";
  return [{ id: "unhide", kind: "reword", title, why, edits }];
}

/** The sentence with its order first, where moving one clause is enough. */
function leading(written: string): string | undefined {
  if (written.length > MAX_SENTENCE_LENGTH) return undefined;
  const [marker = ""] = new RegExp(`^(?:${MARKER.source}):? ?`, "i").exec(written) ?? [];
  const [stop = ""] = /[.!。！]$/.exec(written) ?? [];
  const body = written
    .slice(marker.length, written.length - stop.length)
    .replace(/\s*\n\s*/g, " ")
    .replace(FILLER, "");

  const [, situation, command] = CHINESE_CONDITION.exec(body) ?? [];
  if (situation) return `${marker}${command}（${situation}）${stop}`;
  const [, condition, main = body] = CONDITION.exec(body) ?? [];
  const order = ORDER.exec(main.replace(FILLER, ""))?.[1];
  // A pronoun would come before what it stands for.
  if (!order || (condition && /\b(?:it|them|its|their|there)\b/i.test(order))) return undefined;
  const tail = condition ? ` ${condition.charAt(0).toLowerCase()}${condition.slice(1)}` : "";
  return `${marker}${order.charAt(0).toUpperCase()}${order.slice(1)}${tail}${stop}`;
}

/** The lines may be indented or quoted, where the passage's text is not. */
function replaceIn(
  { line, endLine }: Passage,
  lines: string[],
  old: string,
  text: string,
): Edit | undefined {
  const escaped = old.split(/\s*\n\s*/).map(escapeRegExp);
  const written = lines.slice(line - 1, endLine).join("\n");
  const edited = written.replace(new RegExp(escaped.join("[ \\t]*\\n[ \\t>]*")), () => text);
  return edited === written ? undefined : { line, endLine, lines: edited.split("\n") };
}

function markerOn({ line, form, text }: Passage, lines: string[]): Edit | undefined {
  const written = lines[line - 1] ?? "";
  const [first = ""] = text.split(form === "row" ? " | " : "\n", 1);
  const at = written.indexOf(first.replace(/^\[[ x]\] /i, ""));
  if (at === -1 || first.startsWith("<")) return undefined;
  return { line, endLine: line, lines: [`${written.slice(0, at)}!DANGER ${written.slice(at)}`] };
}

function warningAbove({ line }: Passage, lines: string[]): Edit | undefined {
  if (!/^(?:```|~~~)/.test(lines[line - 1] ?? "")) return undefined;
  const gap = lines[line - 2]?.trim() ? [""] : [];
  return { line, endLine: line - 1, lines: [...gap, "!DANGER", ""] };
}
