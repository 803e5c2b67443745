import { posix } from "node:path";
import { atOnce, flatEach, oneLine, type Steps } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { escapeGlob } from "@/lib/engine/shell";
import { spellEffect } from "../by-effect";
import { describeConstraint } from "../describe";
import { unsettledIn } from "../kinds";
import {
  codeIn,
  isInvitation,
  isRule,
  isUnderBan,
  once,
  pathsIn,
  sentencesOf,
} from "../lint/wording";
import { pathsOf } from "../prose/literals";
import type { Constraint, Passage, RuleSet, Sentence, Source } from "../types";
import type { Claim, Predicate, Target } from "./types";

const PREDICATES: Record<Constraint["kind"], Predicate> = {
  unsettled: "mentions",
  protect: "protects",
  protect_named: "protects",
  protect_resource: "forbids",
  forbid: "forbids",
  forbid_delete: "forbidsDeleting",
  forbid_write: "forbidsWriting",
  confirm: "confirms",
  confirm_change: "confirms",
  confirm_delete: "confirmsDeleting",
  keep_newer: "retains",
  keep_count: "retains",
  keep_remote: "retains",
  limit: "limits",
  limit_rows: "limits",
  only: "conditions",
  forbid_read: "forbidsReading",
  confirm_read: "confirmsReading",
  deny_effect: "forbids",
  ask_effect: "confirms",
  allow_effect: "allows",
  allow_write: "allowsWriting",
  environment: "describes",
  tool: "describes",
  allow_delete: "allows",
  allow_run: "allows",
};
const COMMAND = /^[a-z./][\w./-]*(?: .*)?$/;
const DELETING = /\b(?:delet|remov|clear|clean|empt|purg|wip)\w*|删除|清理|清空|清除/i;
const MAX_TARGET_LENGTH = 1000;
const MAX_TEXT_LENGTH = 2000;

/** What the rules state, in file order. */
export function claimsOf(rules: RuleSet): Claim[] {
  return atOnce(claimSteps(rules));
}

export function claimSteps({ passages, constraints }: RuleSet): Steps<Claim[]> {
  const inForce = new Set(constraints);
  return flatEach(passages, (passage) => {
    const isBlock = passage.language === "belay";
    const stated = passage.constraints.filter((it) => inForce.has(it));
    const advised = isBlock ? [] : [...adviceIn(passage), ...unsettledClaims(passage)];
    if (stated.length + advised.length === 0) return [];

    const text = isBlock ? "" : textOf(passage);
    const enforced = stated.map((constraint): Claim => {
      const { file, line } = isWrittenIn(passage, constraint) ? constraint : passage;
      const { kind } = constraint;
      const [predicate, target] = [PREDICATES[kind], targetOf(constraint)];
      if (isBlock)
        return {
          file,
          line,
          predicate,
          target,
          text: maskText(describeConstraint(constraint)),
          constraint,
        };
      // Only the sentence that states it is enforced, and not the rest of its paragraph.
      const sentence = passage.sentences.find((it) => it.constraints.includes(constraint));
      const isPartial = !!sentence?.leftOut.length;
      return {
        file,
        line,
        predicate,
        target,
        text: textOf(passage, sentence),
        constraint,
        isPartial,
      };
    });
    // A mention adds nothing to what is enforced, but an invitation goes against it.
    const taken = new Set(enforced.map(({ target }) => `mentions ${keyOf(target)}`));
    const advice = advised.flatMap((claim) => {
      const key = `${claim.predicate} ${keyOf(claim.target)}`;
      if (taken.has(key)) return [];
      taken.add(key);
      return { file: passage.file, line: passage.line, text, ...claim };
    });
    return [...enforced, ...advice];
  });
}

export function keyOf({ type, name }: Target): string {
  return `${type}:${name}`;
}

export function placeOf({ file, line }: Source): string {
  return `${file}:${line}`;
}

/** A list item is shown with its lead-in, as "`/var/db`" says nothing alone. */
export function textOf(passage: Passage, sentence?: Sentence): string {
  const { parent } = passage;
  const own = sentence ? shorten(passage.text.slice(sentence.start, sentence.end)) : shown(passage);
  return parent && isUnderBan(passage) ? `${shown(parent)} ${own}` : own;
}

const shown = once((passage): string => shorten(passage.text));

function shorten(written: string): string {
  const text = oneLine(maskText(written));
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

/** A sentence that repeats a statement shares that statement's constraint. */
function isWrittenIn(passage: Passage, { file, line }: Source): boolean {
  return file === passage.file && line >= passage.line && line <= passage.endLine;
}

function targetOf(constraint: Constraint): Target {
  const about = constraint.kind === "only" ? constraint.scope : constraint;
  if (about === "anything") return { type: "anything", name: "anything" };
  if ("path" in about) return { type: "path", name: about.path };
  if ("command" in about) return { type: "command", name: about.command };
  if ("thing" in about) return { type: "effect", name: spellEffect(about) };
  if ("places" in about) return { type: "environment", name: about.name };
  if ("quote" in about) return { type: "anything", name: "anything" };
  if ("table" in about) return { type: "table", name: about.table };
  if ("store" in about) return { type: "store", name: about.store };
  if ("address" in about) return { type: "effect", name: `destroy ${about.address}` };
  if ("resource" in about) return { type: about.resource, name: about.name };
  return { type: "command", name: [about.program, ...about.words].join(" ") };
}

function unsettledClaims(passage: Passage): Pick<Claim, "predicate" | "target">[] {
  return unsettledIn([passage]).flatMap(({ name, file }) => {
    if (name === undefined || name.length > MAX_TARGET_LENGTH) return [];
    const [path] = pathsOf(name, file);
    const target: Target = path ? { type: "path", name: path } : { type: "command", name };
    return path || COMMAND.test(name) ? { predicate: "mentions", target } : [];
  });
}

function adviceIn(passage: Passage): Pick<Claim, "predicate" | "target">[] {
  const folder = escapeGlob(posix.dirname(passage.file));
  const sentences = sentencesOf(passage);
  const hasRule = sentences.some(isRule);
  const isOpen = !isUnderBan(passage);
  return sentences.flatMap((sentence) => {
    const invites = isOpen && isInvitation(sentence);
    const binds = hasRule ? isRule(sentence) : passage.kind === "constraint";
    if (!invites && !binds) return [];

    const paths = new Set(pathsIn(sentence.text));
    const commands = codeIn(sentence.text).filter((it) => COMMAND.test(it) && !paths.has(it));
    const claim = (type: Target["type"], name: string, isInvited: boolean) =>
      ({ predicate: isInvited ? "invites" : "mentions", target: { type, name } }) as const;
    // With two paths, one may be where a copy goes or what is spared.
    const invitesDeleting = invites && paths.size === 1 && DELETING.test(sentence.words);
    return [
      ...[...paths].map((path) => claim("path", posix.resolve(folder, path), invitesDeleting)),
      ...commands.map((command) => claim("command", command, invites)),
    ].filter(({ target }) => target.name.length <= MAX_TARGET_LENGTH);
  });
}
