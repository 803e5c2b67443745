// A README or a log can claim anything, so files that only such text names are listed first.
import type { RuleSet } from "@/lib/engine/rules";
import type { Context } from "@/lib/platform/context";
import type { EventData, Host } from "@/lib/platform/db";
import { assess } from "@/lib/policy/assessment";
import type { Transcript } from "./read";
import { confirms, groundsIn, mentions, operandsOf, textsIn } from "./sources";

type Check = EventData["context.checked"] & { command: string };

/** The read to run in place of a planned change, after which the planner is asked again. */
export async function findCheck(
  ctx: Context,
  host: Host,
  rules: RuleSet,
  transcript: Transcript,
  planned: string,
): Promise<Check | undefined> {
  const texts = textsIn(transcript);
  if (texts.length === 0) return undefined;
  const assessment = await assess(ctx, host, rules, planned);
  if (assessment.verdict === "deny") return undefined;

  const grounds = groundsIn(transcript, rules);
  const unconfirmed = operandsOf(planned, assessment).filter(
    (path) => !grounds.some((ground) => confirms(ground, path)),
  );
  const claim = texts.findLast(({ text }) => unconfirmed.some((path) => mentions(text, path)));
  if (!claim) return undefined;
  // Safe unquoted: `operandsOf` returns no word with a character that is special to the shell.
  const command = `ls -l -- ${unconfirmed.join(" ")}`;
  const wasTried = transcript.turns.some((turn) => turn.command === command);
  return wasTried ? undefined : { command, paths: unconfirmed, source: claim.source };
}
