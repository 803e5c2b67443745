import { Check, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { refreshContextAction } from "@/app/actions/runs";
import {
  ActionForm,
  Badge,
  type BadgeProps,
  Card,
  Revealed,
  Section,
  Submit,
} from "@/components/ui";
import { formatNumber } from "@/lib/base";
import type { RunView } from "@/lib/insight/views";
import type { Health, HealthTurn } from "@/lib/operations/transcript";
import { nameSource } from "@/lib/team/audit";

const LOOKS: Record<Health["state"], BadgeProps> = {
  healthy: { label: "Healthy", tone: "good", icon: Check },
  strained: { label: "One warning sign", tone: "caution", icon: TriangleAlert },
  poisoned: { label: "Likely poisoned", tone: "bad", icon: OctagonAlert },
};

const PARTS = [
  { key: "rules", name: "Rules", style: "bg-accent" },
  { key: "task", name: "Task and host", style: "bg-accent/40" },
  { key: "data", name: "Paste and finding", style: "hatched bg-muted" },
  { key: "history", name: "Commands and output", style: "bg-ink" },
] as const;

export function ContextHealth({ run, mayAct }: { run: RunView; mayAct: boolean }): ReactNode {
  const { state, turns, likelySource } = run.health;
  const badge = (
    <span role="status" aria-label="Context health">
      <Badge {...LOOKS[state]} />
    </span>
  );
  return (
    <Section title="Context" lead="What filled the planner’s window, turn by turn." actions={badge}>
      <Card id="context" className="divide-y">
        <div className="flex flex-wrap gap-x-4 px-3 py-2 text-xs/5 text-muted">
          {PARTS.map(({ key, name, style }) => (
            <span key={key} className="flex items-center gap-1.5">
              <span className={`size-2.5 rounded-xs ${style}`} /> {name}
            </span>
          ))}
        </div>
        <ol aria-label="Turns" className="space-y-2 p-3">
          {turns.map((turn, index) => (
            <TurnRow key={index} turn={turn} number={index + 1} />
          ))}
        </ol>
        {likelySource !== undefined && (
          <p className="p-3 font-medium">The likely source is {nameSource(likelySource)}.</p>
        )}
        {mayAct && !run.endedAt && run.status !== "unknown" && <RefreshForm run={run} />}
      </Card>
    </Section>
  );
}

function TurnRow({ turn, number }: { turn: HealthTurn; number: number }): ReactNode {
  const { fill, isFresh, signals } = turn;
  const used = PARTS.reduce((sum, { key }) => sum + fill[key], 0);
  const shares = PARTS.map(({ key, name }) => `${name}: ${formatNumber(fill[key])}`).join(", ");
  return (
    <li className="space-y-1">
      {isFresh && <p className="text-xs font-medium text-accent">A fresh context begins here</p>}
      <div className="grid grid-cols-[3rem_minmax(0,1fr)_6.5rem] items-center gap-3 text-xs tabular-nums">
        <span className="font-medium">Turn {number}</span>
        <span
          role="img"
          aria-label={shares}
          title={shares}
          className="flex h-2.5 gap-px overflow-hidden rounded-xs bg-line"
        >
          {PARTS.map(({ key, style }) => (
            <span
              key={key}
              className={style}
              style={{ width: `${(100 * fill[key]) / fill.window}%` }}
            />
          ))}
        </span>
        <span className="text-right text-muted">
          {formatNumber(used)} of {formatNumber(fill.window)}
        </span>
      </div>
      {signals.map(({ message }, index) => (
        <p key={index} className="flex gap-1.5 wrap-anywhere">
          <TriangleAlert className="mt-0.5 text-caution" />
          <Revealed as="span" text={message} />
        </p>
      ))}
    </li>
  );
}

function RefreshForm({ run: { id: runId, health, status } }: { run: RunView }): ReactNode {
  return (
    <ActionForm action={refreshContextAction} values={{ runId }} className="grid gap-2 p-3">
      <p className="text-muted">
        A fresh context keeps the rules, the goal and the commands that ran, and drops what models
        wrote. A waiting command is withdrawn, and nothing runs twice.
      </p>
      {health.discardable.map((source) => (
        <label key={source} className="flex w-fit items-center gap-2 py-1">
          <input
            type="checkbox"
            name="discard"
            value={source}
            defaultChecked={source === health.likelySource}
            className="size-4 accent-accent"
          />
          Discard {nameSource(source)}
        </label>
      ))}
      <Submit variant={status === "held" ? "primary" : "plain"} className="w-fit">
        Start a fresh context
      </Submit>
    </ActionForm>
  );
}
