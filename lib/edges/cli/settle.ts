import { BelayError, plural } from "@/lib/base";
import { reveal } from "@/lib/engine/guard";
import { openPassagesOf, withRemark, withStatements } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { loadRules, readRuleSources, writeSources } from "@/lib/platform/machines";
import { passagesWith } from "./passages";

interface SettleOptions {
  remark?: boolean;
  statement?: string[];
  /** The file or folder that the file is part of. */
  rules?: string;
}

/** `belay settle`. It edits the file, so a running server treats the change like any other edit. */
export async function settle(path: string, lines: string[], options: SettleOptions): Promise<void> {
  const { remark = false, statement = [], rules: root = path } = options;
  if (remark === statement.length > 0 || (!remark && lines.length > 1))
    throw new BelayError("invalid", "Give --remark for one or more lines, or --statement for one.");
  const rules = await loadRules(root);
  const { root: file } = await readRuleSources(path);
  const document = rules.documents.find((it) => it.file === file);
  if (!document) throw new BelayError("invalid", `${path} is not a Markdown file of these rules.`);

  const all = openPassagesOf(rules);
  const open = all.filter((it) => it.file === file);
  const chosen = lines.map((line) => {
    const found = open.find(({ passage }) => passage.line <= +line && +line <= passage.endLine);
    if (found) return found;
    throw new BelayError(
      "invalid",
      `No unsettled passage is on line ${line}. "belay lint" lists them.`,
    );
  });
  const statements = statement.map(
    (it) => `- ${it.replace(/^\s*-\s+/, "").replace(/,\s+(?=\w+:)/g, "\n  ")}`,
  );

  let { text } = document;
  // From the last up, as an edit can move the lines below it.
  for (const it of new Set(chosen.sort((a, b) => b.line - a.line))) {
    text = remark
      ? withRemark(text, it.passage)
      : await withStatements({ file, text }, it, statements.join("\n"), (edited) =>
          passagesWith(root, file, edited),
        );
  }
  const left = openPassagesOf({ passages: await passagesWith(root, file, text) }).length;
  await writeSources([{ file, text }]);
  for (const it of remark ? new Set(chosen) : [])
    console.log(`Marked: ${reveal(maskText(it.text))}`);
  console.log(`Settled ${plural(all.length - left, "passage")}. Still unsettled: ${left}.`);
}
