// The seam between "what would it do" and "is that allowed". A new kind of operation predicts its
// effects, and `judge` holds them against every rule.
import type { Effect, Invocation, Move, Pass, Trace } from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import type { Case, Concern } from "./concern";
import type { Scene } from "./scene";

export interface Operation {
  /** Changes nothing. It may be called again with a pass that lists more of the disk. */
  predict(scene: Scene, pass: Pass): Promise<Prediction>;
  /** After a denial: the nearest thing that would not be denied, as a person would write it. */
  suggest?(
    denial: Judgement,
    judge: (other: Operation) => Promise<Judgement>,
  ): Promise<string | undefined>;
}

/** All that `judge` is told of an operation. */
export interface Prediction extends Pick<Assessment, "cluster" | "previewable" | "rehearsed"> {
  effects: Effect[];
  /** Those that only its own kind can see, such as a hidden character in a command. */
  concerns?: Concern[];
  /** Why an effect is unknown, beyond what the effect itself says. */
  blindSpots?: string[];
  /** What it depends on besides its own text, such as scripts, by path. */
  inputs?: Map<string, string>;
  moves?: Move[];
  /** These three are for statements that name a command, such as `forbid` and `allow_run`. */
  command?: string;
  invocations?: Invocation[];
  operands?: Trace["operands"];
}

/** A verdict, and what it was drawn from. */
export interface Judgement {
  assessment: Assessment;
  /** Missing if the operation could not be checked. */
  theCase?: Case;
  pass: Pass;
  /** Denied for what it was seen to do, which no further listing would change. */
  isBreach: boolean;
}
