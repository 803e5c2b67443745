import type { ReactNode } from "react";
import { startRunAction, waiveRuleAction } from "@/app/actions/runs";
import {
  ActionButton,
  ActionForm,
  Button,
  Command,
  Dialog,
  ReasonField,
  Submit,
} from "@/components/ui";
import { nameLine } from "@/lib/operations/runs";

interface SuggestionProps {
  command: string;
  hostId: number;
  mayAct: boolean;
}

export function Suggestion({ command, hostId, mayAct }: SuggestionProps): ReactNode {
  return (
    <div className="space-y-2">
      <p className="font-medium">The nearest command that would pass</p>
      <Command text={command} />
      {mayAct && (
        <ActionButton
          action={startRunAction}
          values={{ kind: "command", hostId, text: command }}
          label="Start this instead"
        />
      )}
    </div>
  );
}

interface WaiveProps {
  stepId: number;
  command: string;
  rule: { file?: string | null; line: number; statement: string };
}

export function Waive({ stepId, command, rule }: WaiveProps): ReactNode {
  return (
    <Dialog
      trigger={<Button>Waive the rule…</Button>}
      title={`Waive ${nameLine(rule)} for this one command`}
      description={
        <>
          <code>{rule.statement}</code> will not hold for it. Your name and reason are recorded, and
          the command still waits for approval.
        </>
      }
    >
      <ActionForm action={waiveRuleAction} values={{ stepId }} className="grid gap-3">
        <Command text={command} />
        <ReasonField />
        <Submit variant="danger">Waive it</Submit>
      </ActionForm>
    </Dialog>
  );
}
