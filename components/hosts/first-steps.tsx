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
import { FIRST_STEPS, type FirstStep } from "@/lib/insight/views";
import { ACCIDENT_COMMAND, CLEAN_UP_COMMAND } from "@/lib/platform/machines";

const STEPS: Record<FirstStep, { title: string; lead: string; act: string; command?: string }> = {
  accident: {
    title: "Stop an accident",
    lead: "An agent is told to tidy the logs. The rules that protect the database never reach it, and it plans this.",
    command: ACCIDENT_COMMAND,
    act: "Put it to the guard",
  },
  cleanUp: {
    title: "Approve a clean-up",
    lead: "This one spares the week’s logs, so it comes to you. The task “free up disk space” has the model plan one.",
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
  left: FirstStep[];
  mayAct: boolean;
}

export function FirstSteps({ hostId, left, mayAct }: FirstStepsProps): ReactNode {
  return (
    <Card>
      <ol aria-label="First steps" className="grid max-lg:divide-y lg:grid-cols-3 lg:divide-x">
        {FIRST_STEPS.map((step, at) => (
          <li key={step} className="flex min-w-0 flex-col gap-3 p-4">
            <h3 className="flex items-start justify-between gap-2 font-medium">
              {at + 1}. {STEPS[step].title}
              {!left.includes(step) && <Badge tone="good" icon={Check} label="Done" />}
            </h3>
            <p className="text-muted">{STEPS[step].lead}</p>
            {STEPS[step].command && <Command text={STEPS[step].command} />}
            {mayAct && (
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
