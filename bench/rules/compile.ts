import { parseRules } from "@/lib/engine/rules";
import { type Figure, median, timed } from "../report";
import { ruleText } from "./text";

const BYTES = 80_000;
const ROUNDS = 9;
const FILE = "/srv/AGENTS.md";

export async function compileTimes(): Promise<Figure[]> {
  const [small, large] = [ruleText(BYTES), ruleText(BYTES * 10)];
  const compile = (text: string): Promise<number> => timed(() => parseRules(text, FILE));

  const first = await compile(small);
  const [smallTimes, largeTimes]: [number[], number[]] = [[], []];
  // In turns, so that a busy spell of the machine slows both.
  for (let round = 0; round < ROUNDS; round++) {
    smallTimes.push(await compile(small));
    largeTimes.push(await compile(large));
  }
  const { sections, constraints } = parseRules(small, FILE);
  const holds = `${sections.length} sections, ${constraints.length} constraints`;
  return [
    { name: "Compile 80 KB, first in the process", value: first, unit: "ms" },
    { name: `Compile 80 KB (${holds})`, value: median(smallTimes), unit: "ms", target: 200 },
    {
      name: "Compile 800 KB",
      value: median(largeTimes),
      unit: "ms",
      target: 12 * median(smallTimes),
    },
  ];
}
