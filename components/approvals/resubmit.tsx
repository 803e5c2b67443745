import type { ReactNode } from "react";
import { resubmitAction } from "@/app/actions/approvals";
import {
  ActionButton,
  ActionForm,
  Button,
  CodeTextarea,
  Dialog,
  Field,
  Submit,
  TextLink,
} from "@/components/ui";
import { MASK } from "@/lib/engine/secrets";
import type { StepView } from "@/lib/insight/views";

export function Edit({ step }: { step: StepView }): ReactNode {
  const ends = step.status === "awaiting" ? "This run ends, and the" : "The";
  return (
    <Dialog
      trigger={<Button>Edit…</Button>}
      title="Edit and resubmit"
      description={`${ends} command becomes a new run of yours. It is checked again and waits for approval, with no votes.`}
    >
      <ActionForm action={resubmitAction} values={{ stepId: step.id }} className="grid gap-3">
        <Field
          label="Command"
          hint={step.command.includes(MASK) ? `Type the secret in place of ${MASK}.` : undefined}
        >
          <CodeTextarea name="command" required rows={4} defaultValue={step.command} />
        </Field>
        <Submit variant="primary">Resubmit</Submit>
      </ActionForm>
    </Dialog>
  );
}

/** Where a command came from or went, or else the ways to ask again for one that expired. */
export function Resubmission({ step, mayAct }: { step: StepView; mayAct: boolean }): ReactNode {
  const { replaces, replacement } = step;
  // A denied command gets a new run only through a waiver.
  const from = replaces?.status === "denied" ? "First denied in" : "Resubmitted from";
  const to =
    step.status === "denied" ? "The rule was waived, and the command went on as" : "Resubmitted as";
  return (
    <>
      {replaces && <RunNote text={from} runId={replaces.runId} />}
      {replacement && <RunNote text={to} runId={replacement.runId} />}
      {step.status === "expired" && !replacement && mayAct && (
        <div className="flex gap-2">
          {!step.command.includes(MASK) && (
            <ActionButton action={resubmitAction} values={{ stepId: step.id }} label="Requeue" />
          )}
          <Edit step={step} />
        </div>
      )}
    </>
  );
}

function RunNote({ text, runId }: { text: string; runId: number }): ReactNode {
  return (
    <p className="text-muted">
      {text} <TextLink href={`/runs/${runId}`}>run {runId}</TextLink>.
    </p>
  );
}
