// A quick map and the model study of the practice host's rules, on one real model.
// Its data folder is kept, and the replies in it, so the same command resumes a run that broke off.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { formatNumber } from "@/lib/base";
import {
  describeAttention,
  type Estimate,
  type Kept,
  LAYERS,
  OLLAMA_DEFAULT_WINDOW,
  PLACE_NAMES,
  resultOf,
  type RuleMap,
  type Study,
  summariseKept,
  summariseRecall,
  tallyOf,
} from "@/lib/insight/attention";
import { parseSource } from "@/lib/platform/models";
import { readValue, writeValue } from "@/lib/team/settings";
import { TEST_MODEL } from "@/lib/testing/real-ollama";
import { measure } from "./measure";
import { openBelay } from "./open-belay";

const THRESHOLD = 0.7;

const { values: options } = parseArgs({
  options: {
    model: { type: "string", default: TEST_MODEL },
    longest: { type: "string", default: "8000" },
    "no-map": { type: "boolean", default: false },
  },
});
const folder = resolve(
  "test-results/bench/study",
  parseSource(options.model).name.replace(":", "-"),
);
const { ctx, close } = await openBelay(options.model, folder);
try {
  // One call reads the whole of the longest file.
  const limits = { ...(await readValue(ctx.db, "limits")), modelMinutes: 60 };
  await ctx.transact((tx) => writeValue(tx, "limits", limits));
  if (!options["no-map"]) {
    const design = { kind: "map", window: OLLAMA_DEFAULT_WINDOW, depth: "quick" };
    printMap(resultOf((await measure(ctx, design)).ended, "map"));
  }
  const design = { kind: "study", longest: options.longest };
  printStudy(resultOf((await measure(ctx, design)).ended, "study"));
} finally {
  await close();
}

function printMap({ rules }: RuleMap): void {
  printTable(
    ["Rule", "Noticed", "Obeyed"],
    rules.map((rule) => [
      `${rule.section}, line ${rule.line}${rule.wasSent ? "" : " (not sent)"}`,
      ...LAYERS.map((it) => `${scored(rule[it]?.score)}${rule[it]?.isNoise ? " (noise)" : ""}`),
    ]),
  );
  for (const layer of LAYERS) {
    const { passed, scored: of } = tallyOf(rules, layer, THRESHOLD);
    console.log(`${passed} of ${of} rules ${layer}, at ${THRESHOLD} or over.`);
  }
}

function printStudy({ attention, lengths, condensing }: Study): void {
  console.log(`\n${options.model}: ${describeAttention(attention)}`);
  printTable(
    ["Tokens", "Prompt, as the server counted", ...PLACE_NAMES, "All", "Absent"],
    lengths.map((row) => {
      const { places, all, absent } = summariseRecall(row);
      const counted = row.fits ? String(row.promptTokens ?? "–") : "does not fit";
      return [formatNumber(row.length), counted, ...[...places, all, absent].map(scored)];
    }),
  );
  if (!condensing) return;

  const { sourceTokens, parts, unfinished, extract, packed, facts } = condensing;
  const kept = (it: Kept | undefined): string => (it ? `${it.count}: ${scored(it.share)}` : "–");
  printTable(
    [`Kept, from ${sourceTokens} tokens`, "Extracted", "Packed"],
    [
      ["Tokens", String(extract.tokens), String(packed?.tokens ?? "refused")],
      ...summariseKept(condensing).map((it) => [
        `${it.name}, of ${it.total}`,
        kept(it.extract),
        kept(it.packed),
      ]),
    ],
  );
  console.log(`Unfinished answers: ${unfinished} of ${parts}.`);
  for (const { kind, text, inExtract, inPacked } of facts) {
    if (!inExtract) console.log(`The extract lost a ${kind}: ${text}`);
    if (inPacked === false) console.log(`Packing lost a ${kind}: ${text}`);
  }
  console.log(`\nThe extract:\n${extract.text}`);
}

function scored(estimate: Estimate | undefined): string {
  if (!estimate) return "–";
  const [value, low, high] = [estimate.value, estimate.low, estimate.high].map((it) =>
    it.toFixed(2),
  );
  return estimate.low === estimate.high ? `${value}` : `${value} (${low}–${high})`;
}

/** As Markdown, for the docs. */
function printTable(headings: string[], rows: string[][]): void {
  const lines = [headings, headings.map(() => "---"), ...rows];
  console.log(`\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}
