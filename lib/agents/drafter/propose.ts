import { z } from "zod";
import { BelayError, inSlices, isBelayError, parseInput, rowId } from "@/lib/base";
import {
  compareConstraints,
  describeConstraint,
  isLeadIn,
  LINE_START,
  lostInRewrite,
  type Passage,
  plain,
  withBlock,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type { ChatModel } from "@/lib/platform/models";
import { draftInput, type Offer, openDraft, toOffer } from "@/lib/policy/rulebook";
import { type Actor, requireRole } from "@/lib/team/auth";
import { openModel } from "@/lib/team/settings";
import { metered, PLANNER } from "@/lib/team/spend";
import { draftRewording } from "./rewording";
import { draftStatement } from "./statement";

const askInput = draftInput.extend({
  line: rowId,
  wish: z.enum(["statement", "rewording"], "Ask for a statement or a rewording."),
});

/** A model's proposal for one rule of a draft. Nothing is saved, and what it would lose is refused. */
export async function askModel(ctx: Context, actor: Actor, input: unknown): Promise<Offer> {
  requireRole(actor, "admin");
  const { line, wish, ...draft } = parseInput(askInput, input);
  const compile = await openDraft(ctx, draft);
  const before = await compile(draft.text);
  const passage = before.passages.find((it) => it.file === draft.file && it.line === line);
  if (!passage) throw new BelayError("not_found", `No rule starts on line ${line}.`);

  const drafting = { hostId: draft.hostId, requesterId: actor.id, taskType: "rule drafts" };
  const model = metered(ctx, { ...PLANNER, ...drafting }, await openModel(ctx));
  const edit = wish === "statement" ? withStatement : reworded;
  const text = await edit(model, passage, draft.text, before.passages);
  const after = await compile(text).catch((error: unknown) => {
    throw isBelayError(error) ? refusal(model, `is not valid. ${error.message}`) : error;
  });
  const lost = await inSlices(lostInRewrite(before, after));
  if (lost.length > 0) throw refusal(model, `was refused. ${lost.join(" ")}`);

  const added = compareConstraints(before.constraints, after.constraints).tightened;
  const effects = added.map(({ constraint }) => describeConstraint(constraint)).join(" ");
  if (text === draft.text || (wish === "statement" && !effects))
    throw refusal(model, "adds nothing.");
  return toOffer(draft.text, {
    id: `${wish}-${line}`,
    title: `${wish === "statement" ? "Enforce" : "Reword"} line ${line}`,
    why: `${effects} ${model.name} wrote this, and may have misread the rule.`.trim(),
    text,
  });
}

async function withStatement(
  model: ChatModel,
  passage: Passage,
  text: string,
  passages: Passage[],
): Promise<string> {
  const { parent } = passage;
  const leadIn = parent?.kind === "constraint" && isLeadIn(parent) ? `${parent.text} ` : "";
  const statement = await draftStatement(model, maskText(plain(leadIn + passage.text)));
  if (!statement) throw refusal(model, "is that no statement fits this rule. It stays advice.");
  return withBlock(text, passage, passages, statement);
}

async function reworded(model: ChatModel, passage: Passage, draft: string): Promise<string> {
  const lines = draft.split("\n");
  const { text, line, endLine, form } = passage;
  if (!["paragraph", "item", "step"].includes(form) || maskText(text) !== text) {
    throw new BelayError(
      "invalid",
      "Only a paragraph or list item with no secret can be reworded.",
    );
  }
  const wording = await draftRewording(model, text.replace(/\s+/g, " "));
  return lines
    .toSpliced(line - 1, endLine - line + 1, startOf(lines[line - 1]) + wording)
    .join("\n");
}

function startOf(line: string = ""): string {
  return LINE_START.exec(line)?.[0] ?? "";
}

function refusal({ name }: ChatModel, what: string): BelayError {
  return new BelayError("invalid", `The answer of ${name} ${what}`);
}
