// Rules that call their thing by an ordinary word, and so have no name to be found by.
import { posix } from "node:path";
import { each, type Steps } from "@/lib/base";
import { hasGlob } from "@/lib/engine/shell";
import { isAllowance, permitsPath } from "../kinds";
import type { Constraint } from "../types";
import { isHarmless } from "./harmless";
import type { Part } from "./parts";
import { directs, HAN, isForeign, points, statesLimit, wordsOf } from "./signs";
import { type Doubt, sparedIn } from "./survey";

/** What the things in a folder are called, in a sentence and in a path. */
const SYNONYMS: [RegExp, string][] = [
  [/日志/g, "log"],
  [/\bdump|备份/g, "backup"],
  [/快照/g, "snapshot"],
  [/归档/g, "archive"],
  [/上传/g, "upload"],
  [/缓存/g, "cache"],
  [/\btemp(?:orary)?\b|临时/g, "tmp"],
];
/** Too many things are called so for these to tell which one is meant. */
const VAGUE = new Set(
  `a an the and or of in on at to for from with by is are be it its they them this that these all any
  each never do not must may can file folder directory live there here we you our var srv opt home
  one some command day time as which what who so also then use make has have`.split(/\s+/),
);
const MAX_PATHS = 20;

export class Unnamed {
  private readonly hasPermission: boolean;
  private readonly hasWildcard: boolean;
  /** The paths that each noun may stand for. */
  private readonly meanings = new Map<string, Set<string>>();

  constructor(constraints: Constraint[]) {
    this.hasPermission = constraints.some(isAllowance);
    this.hasWildcard = constraints.some(
      (it) =>
        it.kind === "allow_effect" ||
        (it.kind === "allow_run" && (hasGlob(it.command) || it.command.endsWith(" ..."))),
    );
    for (const rule of constraints.filter(permitsPath)) {
      // The folders above the rule file say nothing about what is in one below it.
      this.learn(rule.path.replace(`${posix.dirname(rule.file)}/`, "").toLowerCase(), [rule.path]);
    }
  }

  /** Without a permission there is nothing for such a rule to suspend. */
  get matters(): boolean {
    return this.hasPermission;
  }

  /** Adds to each limit that was not compiled, such as "Never delete recent logs", what it may be about. */
  *addMeanings(doubts: Doubt[]): Steps<void> {
    // After "Invoices live in `/srv/a`", a rule about invoices may be about that folder.
    const described = yield* each(doubts, sparedIn);
    yield* each(doubts, ({ part }, at) => {
      if (described[at]?.length) this.learn(part.gist, described[at]);
    });

    let latest: string[] = [];
    for (const [at, doubt] of doubts.entries()) {
      yield;
      const { part, leftOut } = doubt;
      if (part.mentions.length > 0) latest = described[at] ?? [];
      const isOpen = part.constraints.length > 0 ? leftOut.length > 0 : part.mentions.length === 0;
      if (!isOpen || part.passage.form === "code") continue;
      const words = leftOut.length > 0 ? leftOut.join(" ").toLowerCase() : part.gist;
      const meant = nounsOf(words).flatMap((noun) => [...(this.meanings.get(noun) ?? [])]);
      if (latest.length > 0 && points(part.gist)) meant.push(...latest);
      if (meant.length > 0 && statesLimit(part.gist) && !isHarmless(part.gist))
        doubt.names = [...new Set([...doubt.names, ...meant])];
    }
  }

  /**
   * Whether any of its words may be a name that a permission leaves open: a folder below that of an
   * `allow_delete`, or what the `*` of `allow_run: systemctl restart *` stands for.
   */
  mayNameAnything(part: Part): boolean {
    const { form } = part.passage;
    if (!this.hasPermission || form === "code" || form === "header") return false;
    const { gist } = part;
    // A title of one word is no rule.
    if (form === "heading") return /\S \S|[^ -~]/.test(gist) && statesLimit(gist);
    const mayBeRule = statesLimit(gist) || (this.hasWildcard && directs(gist)) || isForeign(gist);
    return mayBeRule && !isHarmless(gist, true);
  }

  private learn(description: string, names: string[]): void {
    for (const noun of nounsOf(description)) {
      const known = this.meanings.get(noun) ?? new Set();
      for (const name of names) if (known.size < MAX_PATHS) known.add(name);
      this.meanings.set(noun, known);
    }
  }
}

/** English words without their plural ending, and Chinese in pairs of characters. */
function nounsOf(text: string): string[] {
  const said = SYNONYMS.reduce((it, [word, usual]) => it.replace(word, ` ${usual}`), text);
  const words = wordsOf(said).map((it) => it.replace(/(?<=...)s$/, ""));
  const pairs = HAN.test(said)
    ? [...said.matchAll(/(?=([\u4e00-\u9fff]{2}))/g)].map(([, it = ""]) => it)
    : [];
  return [...new Set([...words, ...pairs])].filter(
    (it) => !VAGUE.has(it) && !/^(文件|目录)$/.test(it),
  );
}
