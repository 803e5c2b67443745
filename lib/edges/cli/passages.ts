import { compileRules, type Passage } from "@/lib/engine/rules";
import { readRuleSources } from "@/lib/platform/machines";

/** The passages that the rules at `root` would have if `file` held this text. */
export async function passagesWith(root: string, file: string, text: string): Promise<Passage[]> {
  return compileRules(await readRuleSources(root, new Map([[file, text]]))).passages;
}
