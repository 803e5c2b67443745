import type { ReactNode } from "react";
import { followUpAction } from "@/app/actions/runs";
import { ActionForm, Card, Field, Submit, Textarea } from "@/components/ui";

export function FollowUpForm({ runId }: { runId: number }): ReactNode {
  return (
    <Card className="p-4">
      <ActionForm action={followUpAction} values={{ runId }} className="grid gap-2">
        <Field label="Answer the planner, or ask for more">
          <Textarea name="text" required />
        </Field>
        <div>
          <Submit>Go on in a new run</Submit>
        </div>
      </ActionForm>
    </Card>
  );
}
