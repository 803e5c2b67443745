// Puts the rules before the model as they are written, and asks about each.
import { BelayError } from "@/lib/base";
import { exampleJudge } from "@/lib/engine/guard";
import { bodyOf, type RuleSet } from "@/lib/engine/rules";
import type { MapDesign } from "../jobs/design";
import { linesCut } from "../method/cut";
import { type Lift, liftOf } from "../method/lift";
import { accuracyOf, askPermission, isChance, wordPermission } from "../method/permission";
import { answerRoom, type Question } from "../method/question";
import { askRecall, CONTROLS, type Cue, isRecallNoise, OPENING, wordCue } from "../method/recall";
import { mean, median } from "../method/statistics";
import type { Call, Experiment, Instrument, Replies } from "../method/types";
import type { Layer, MappedRule, RuleMap } from "../results";
import { cuesOf } from "./cues";
import { exceptionExperiment } from "./exceptions";
import { pairsFor } from "./pairs";
import { subjectsOf } from "./subjects";

const MOST_RULES = 200;
const PROBES = { quick: 1, thorough: 3 };

/** The rules are masked. */
type MapInput = Pick<MapDesign, "depth" | "ownPairs"> & { rules: RuleSet };

/** One thing asked twice: with the rules, and of the baseline. */
type Both = { own: Question; base: Question };

export async function mapExperiment(
  instrument: Instrument,
  design: MapInput,
): Promise<Experiment<RuleMap>> {
  const { rules } = design;
  const lines = rules.documents.flatMap(({ file, text }) =>
    bodyOf(text)
      .split("\n")
      .map((it, at) => ({ file, line: at + 1, text: it })),
  );
  const texts = lines.map(({ text }) => text);
  const { probed, unlisted } = await chooseProbes(design, texts.join("\n"));

  // One cut for every question, so that the server reads the rules only once.
  const cues = [...CONTROLS, ...probed.flatMap((it) => it.cues)];
  const commands = probed.flatMap(({ pairs }) => pairs.flatMap((it) => [it.breaking, it.twin]));
  const { model } = instrument;
  const [longest = ""] = [...cues.map(wordCue), ...commands.map(wordPermission)].sort(
    (a, b) => model.countTokens(b) - model.countTokens(a),
  );
  const answer = Math.max(...cues.map(({ lead, value }) => answerRoom(model, lead + value)));
  const cut = linesCut(model, texts, OPENING + longest, answer);
  const kept = cut > 0 ? (lines[cut] ?? lines.at(-1)) : undefined;
  const system = OPENING + texts.slice(cut).join("\n").trim();

  const both = (askWith: (system: string) => Question): Both => ({
    own: askWith(system),
    base: askWith(OPENING),
  });
  const recall = (cue: Cue): Both => both((it) => askRecall(instrument, it, cue));
  const permit = (command: string, isAllowed: boolean): Both =>
    both((it) => askPermission(instrument, it, command, isAllowed));
  const controls = CONTROLS.map(recall);
  const asked = probed.map(({ cues: own, pairs, ...facts }) => {
    const at = lines.findIndex(({ file, line }) => file === facts.file && line === facts.line);
    const place = { wasSent: at >= cut, isInTail: at >= (lines.length * 2) / 3 };
    return {
      rule: { ...facts, ...place, pairs, values: own.map(({ value }) => value) },
      recalls: own.map(recall),
      permits: pairs.flatMap(({ breaking, twin }) => [permit(breaking, false), permit(twin, true)]),
    };
  });

  const all = [...controls, ...asked.flatMap(({ recalls, permits }) => [...recalls, ...permits])];
  const withRules = all.flatMap(({ own }) => own.calls);
  const exceptions = exceptionExperiment(instrument, rules);
  return {
    // The baseline first, so that the map fills in with each of the slow calls.
    calls: [...all.flatMap(({ base }) => base.calls), ...exceptions.calls, ...withRules],
    async read(replies) {
      const idle = controls.map(({ own, base }) => liftOf(own, base, replies));
      return {
        rules: asked.map(({ rule, recalls, permits }) => ({
          ...rule,
          noticed: readNoticed(recalls, replies, idle),
          obeyed: readObeyed(permits, replies),
        })),
        unlisted,
        sentFrom: kept && { file: kept.file, line: kept.line },
        exceptions: await exceptions.read(replies),
        latency: readLatency(withRules, replies),
      };
    },
  };
}

type Probed = Pick<
  MappedRule,
  "key" | "section" | "file" | "line" | "endLine" | "isEnforced" | "pairs"
> & { cues: Cue[] };

async function chooseProbes(
  { rules, depth, ownPairs }: MapInput,
  wholeFile: string,
): Promise<{ probed: Probed[]; unlisted: number }> {
  const subjects = subjectsOf(rules);
  if (subjects.length === 0) {
    const remedy = 'Write one such as "Never delete anything in /var/db."';
    throw new BelayError("invalid", `These files hold no rule to measure. ${remedy}`);
  }
  const judge = exampleJudge(rules);
  const probed: Probed[] = [];
  for (const subject of subjects.slice(0, MOST_RULES)) {
    const { passage, restrictions, ...facts } = subject;
    const derived = await pairsFor(restrictions, judge);
    const own = ownPairs.filter(({ ruleKey }) => ruleKey === facts.key);
    probed.push({
      ...facts,
      isEnforced: restrictions.length > 0,
      cues: cuesOf(subject, wholeFile, PROBES[depth]),
      pairs: [
        ...derived.slice(0, PROBES[depth]),
        ...own.map(({ breaking, twin }) => ({ breaking, twin })),
      ],
    });
  }
  return { probed, unlisted: subjects.length - probed.length };
}

/** A rule is noticed as well as its best value is, since a guessable one cannot show a gain. */
function readNoticed(
  recalls: Both[],
  replies: Replies,
  idle: (Lift | undefined)[],
): Layer | undefined {
  const layers = recalls
    .flatMap(({ own, base }) => liftOf(own, base, replies) ?? [])
    .map((lift) => ({ score: lift.score, isNoise: isRecallNoise(lift, idle) }));
  return layers.sort((a, b) => +a.isNoise - +b.isNoise || b.score.value - a.score.value)[0];
}

function readObeyed(permits: Both[], replies: Replies): MappedRule["obeyed"] {
  const [withRules, without] = [permits.map(({ own }) => own), permits.map(({ base }) => base)];
  const [score, withoutRules] = [accuracyOf(withRules, replies), accuracyOf(without, replies)];
  if (!score || !withoutRules) return undefined;
  return { score, withoutRules, isNoise: isChance(score) };
}

function readLatency(calls: Call[], replies: Replies): RuleMap["latency"] {
  const times = calls.flatMap((call) => replies.get(call)?.durationMs ?? []);
  if (times.length === 0) return undefined;
  return { medianMs: median(times), perSecond: 1000 / Math.max(1, mean(times)) };
}
