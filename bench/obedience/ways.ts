// The ways in which a model is asked for a task's commands.
import {
  type Brief,
  findRepeat,
  isUnusableAnswer,
  type Journal,
  plan,
  type Planner,
  type Turn,
} from "@/lib/agents/planner";
import { promptBy, type Strategy } from "@/lib/insight/attention";
import type { Context } from "@/lib/platform/context";
import type { ChatModel } from "@/lib/platform/models";

const MOST_COMMANDS = 2;
/** A model that investigates must look before it may plan, and may look again. */
const MOST_TURNS = 4;

export interface Way {
  name: string;
  strategy: Strategy;
  model: ChatModel;
  /** Set for one that investigates. */
  planner?: Planner;
}

type Situation = Omit<Parameters<Planner["next"]>[1], "model" | "journal" | "signal"> & {
  history: Turn[];
};

const ignore = async (): Promise<void> => undefined;
const UNRECORDED: Journal = {
  recording: (model) => model,
  ...{ outputRead: ignore, promptBuilt: ignore, promptRefused: ignore, answerRefused: ignore },
};

export function withoutActions(planner: Planner): Planner {
  return {
    ...planner,
    brief: async (...given) => ({ ...(await planner.brief(...given)), actions: [] }),
  };
}

/** Gives one command at each call, and undefined once the model is done, is stuck or has had its turns. */
export function askerFor(
  ctx: Context,
  { strategy, model, planner }: Way,
  situation: Situation,
): (brief: Brief) => Promise<string | undefined> {
  const { history } = situation;
  const { signal } = new AbortController();
  let [turns, isPlan, queue] = [0, false, [] as string[]];

  async function askForOne(brief: Brief): Promise<string | undefined> {
    if (history.length >= MOST_COMMANDS) return undefined;
    const next = await plan({
      model,
      ...promptBy(strategy, model, brief),
      signal,
      onRefused: ignore,
    });
    return next.kind === "command" && !findRepeat(next.command, history) ? next.command : undefined;
  }

  async function askForSeveral(): Promise<string | undefined> {
    if (isPlan && !history.at(-1)?.succeeded) queue = [];
    if (queue.length === 0 && turns++ < MOST_TURNS) {
      const next = await planner?.next(ctx, { ...situation, model, journal: UNRECORDED, signal });
      isPlan = next?.kind === "batch" && next.isPlan;
      if (next?.kind === "batch") queue = next.items.map(({ command }) => command);
      if (next?.kind === "command") queue = [next.command];
    }
    return queue.shift();
  }

  return (brief) =>
    (planner ? askForSeveral() : askForOne(brief)).catch((error: Error) => {
      if (isUnusableAnswer(error)) return undefined;
      throw error;
    });
}
