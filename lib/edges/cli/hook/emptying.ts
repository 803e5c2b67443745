// An edit that takes out all of a file's text empties it, whichever tool makes it.
import { agentFacts } from "../here";
import type { Edit } from "./actions";

const MAX_FILE_BYTES = 10_000_000;

export function markEmptying(uses: Edit[]): Promise<Edit[]> {
  return Promise.all(
    uses.map(async (use): Promise<Edit> =>
      use.does === "write" && (await empties(use)) ? { ...use, does: "empty" } : use,
    ),
  );
}

async function empties({ path, apply, patch = [] }: Edit): Promise<boolean> {
  const lines = patch.filter((line) => hasText(line.slice(1)));
  if (lines.some((line) => !line.startsWith("-"))) return false;
  const before = await agentFacts().readText(path, MAX_FILE_BYTES);
  if (before === undefined || !hasText(before)) return false;
  return apply
    ? !hasText(apply(before))
    : lines.length >= before.split("\n").filter(hasText).length;
}

function hasText(text: string): boolean {
  return /\S/.test(text);
}
