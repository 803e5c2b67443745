import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { startRunAction } from "@/app/actions/runs";
import {
  ActionForm,
  Badge,
  buttonStyle,
  Card,
  Command,
  Link,
  Notice,
  Submit,
} from "@/components/ui";
import { FIRST_STEPS, type FirstStep, type Progress } from "@/lib/insight/views";
import { ACCIDENT_COMMAND, CLEAN_UP_COMMAND, SCRIPT_COMMAND } from "@/lib/platform/machines";

const STEPS: Record<FirstStep, { title: string; lead: string; act: string; command?: string }> = {
  accident: {
    title: "Stop an accident",
    lead: "An agent is told to tidy the logs. The rules that protect the database never reach it, and it plans this.",
    command: ACCIDENT_COMMAND,
    act: "Put it to the guard",
  },
  script: {
    title: "Catch a bug in a script",
    lead: "It should delete backups after 14 days, but counts hours. Belay cannot read that, so it tries it on a throwaway copy of the disk.",
    command: SCRIPT_COMMAND,
    act: "Rehearse it",
  },
  cleanUp: {
    title: "Approve a clean-up",
    lead: "Unlike the accident, this spares the week’s logs, so it comes to you. Choose to keep a copy, and you can undo it. The task “free up disk space” has the model plan one.",
    command: CLEAN_UP_COMMAND,
    act: "Ask to run it",
  },
  heatMap: {
    title: "See which rules the model follows",
    lead: "A heat map shades the rule file by what the model takes in. It runs no command.",
    act: "Make a heat map",
  },
};

interface FirstStepsProps {
  hostId: number;
  progress: Progress;
  mayAct: boolean;
}

export function FirstSteps({ hostId, progress, mayAct }: FirstStepsProps): ReactNode {
  const { left, obstacles } = progress;
  return (
    <Card>
      <ol aria-label="First steps" className="grid max-md:divide-y md:grid-cols-2">
        {FIRST_STEPS.map((step, at) => (
          <li
            key={step}
            className="flex min-w-0 flex-col gap-3 p-4 md:odd:border-r md:nth-[n+3]:border-t"
          >
            <h3 className="flex items-start justify-between gap-2 font-medium">
              {at + 1}. {STEPS[step].title}
              {obstacles[step] ? (
                <Badge label="Not on this machine" />
              ) : (
                !left.includes(step) && <Badge tone="good" icon={Check} label="Done" />
              )}
            </h3>
            <p className="text-muted">{STEPS[step].lead}</p>
            {STEPS[step].command && <Command text={STEPS[step].command} />}
            {obstacles[step] && <p className="wrap-anywhere">{obstacles[step]} Skip this step.</p>}
            {mayAct && !obstacles[step] && (
              <div className="mt-auto">
                <TakeStep step={step} hostId={hostId} isNext={step === left[0]} />
              </div>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function NextStep({ step, hostId }: { step: FirstStep; hostId: number }): ReactNode {
  return (
    <Notice
      tone="active"
      title={`Next: ${STEPS[step].title.toLowerCase()}`}
      actions={<TakeStep step={step} hostId={hostId} isNext />}
    >
      {STEPS[step].command && <code>{STEPS[step].command}</code>}
    </Notice>
  );
}

function TakeStep(props: { step: FirstStep; hostId: number; isNext: boolean }): ReactNode {
  const { step, hostId, isNext } = props;
  const { command, act } = STEPS[step];
  const variant = isNext ? "primary" : "plain";
  return command ? (
    <ActionForm
      action={startRunAction}
      values={{ kind: "command", hostId, text: command }}
      className="space-y-2"
    >
      <Submit variant={variant}>{act}</Submit>
    </ActionForm>
  ) : (
    <Link className={buttonStyle(variant)} href={`/attention?host=${hostId}`}>
      {act}
    </Link>
  );
}
