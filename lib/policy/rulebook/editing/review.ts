import { inSlices, parseInput } from "@/lib/base";
import {
  compareSteps,
  describeConstraint,
  type Difference,
  type Finding,
  plain,
  proposeEdits,
  ruledPassagesOf,
} from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import { getRuledHost } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { rulesInForce } from "../in-force";
import { draftInput, type Offer, openDraft, toOffer } from "./draft";
import { findCounter, lint } from "./measure";

const MAX_LISTED = 50;
/** Each proposal is compiled to check it, and the editor waits for them all. */
const MAX_PROPOSING_CHARACTERS = 60_000;

export interface Review {
  tokens: number;
  /** Whose tokens they are. Missing for an upper bound. */
  model?: string;
  sections: { id: string; title: string; line: number; tokens: number }[];
  findings: Finding[];
  /** Suggested edits. Missing if the text is too long to compute them. */
  offers?: Offer[];
  /** Rules that the guard cannot enforce, up to `MAX_LISTED`. */
  advice: { line: number; text: string }[];
  /** What saving would loosen, in words. */
  loosened: string[];
}

/** All that the editor says about a text that is not yet saved. Throws if it does not compile. */
export async function reviewDraft(ctx: Context, actor: Actor, input: unknown): Promise<Review> {
  requireRole(actor, "admin");
  const draft = parseInput(draftInput, input);
  const { file, text } = draft;
  const rules = await (await openDraft(ctx, draft))(text);
  const inForce = await rulesInForce(ctx, await getRuledHost(ctx.db, draft.hostId));
  const counter = await findCounter(ctx);
  const { countTokens, model } = counter;
  const isMarkdown = rules.documents.some((it) => it.file === file);
  const offer = async (): Promise<Offer[]> => {
    const proposals = isMarkdown ? await inSlices(proposeEdits(text, file, { countTokens })) : [];
    return proposals.map((it) => toOffer(text, it));
  };
  const before = inForce.isBuiltIn ? [] : inForce.rules.constraints;
  const { loosened } = await inSlices(compareSteps(before, rules.constraints));

  return {
    model,
    tokens: countTokens(text),
    sections: rules.sections
      .filter((it) => it.file === file)
      .map((it) => ({
        id: it.id,
        title: it.title,
        line: it.startLine,
        tokens: countTokens(it.text),
      })),
    findings: (await lint(rules, counter)).findings.filter((it) => it.file === file),
    offers: text.length > MAX_PROPOSING_CHARACTERS ? undefined : await offer(),
    advice: ruledPassagesOf(rules.passages)
      .filter(({ passage, constraints }) => passage.file === file && constraints.length === 0)
      .slice(0, MAX_LISTED)
      .map(({ passage }) => ({ line: passage.line, text: plain(passage.text) })),
    loosened: loosened.map(inWords),
  };
}

function inWords({ change, constraint }: Difference): string {
  return `${change === "added" ? "Added" : "Removed"}: ${describeConstraint(constraint)}`;
}
