import type { ReactNode } from "react";
import { addNoteAction, askAnalystAction, workOnIncidentAction } from "@/app/actions/incidents";
import {
  ActionButton,
  ActionForm,
  Field,
  FreshForm,
  Input,
  Submit,
  Textarea,
} from "@/components/ui";

type Props = { incidentId: number };

const ROW = "flex flex-wrap items-end gap-3";

export function AskAnalyst(values: Props): ReactNode {
  return <ActionButton action={askAnalystAction} values={values} label="Ask the analyst" />;
}

export function TaskForm(values: Props): ReactNode {
  return (
    <ActionForm action={workOnIncidentAction} values={values} className={ROW}>
      <Field
        label="A task for the planner, which gets the latest finding"
        className="grow basis-64"
      >
        <Input
          name="text"
          required
          autoComplete="off"
          placeholder="For example: free up disk space"
        />
      </Field>
      <Submit>Start run</Submit>
    </ActionForm>
  );
}

export function NoteForm(values: Props): ReactNode {
  return (
    <FreshForm action={addNoteAction} values={values} className={ROW}>
      <Field label="Note" className="grow basis-64">
        <Textarea name="note" required />
      </Field>
      <Submit>Add note</Submit>
    </FreshForm>
  );
}
