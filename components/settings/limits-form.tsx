import type { ReactNode } from "react";
import { saveLimitsAction } from "@/app/actions/settings";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Field, Input } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import type { Limits } from "@/lib/settings/limits";

const FIELDS: Record<keyof Limits, { label: string; hint: string; blank?: string }> = {
  contextWindow: {
    label: "Context window, in tokens",
    hint: "Rules that do not fit are left out on record, and the hard ones never are.",
    blank: "To suit the model",
  },
  modelMinutes: {
    label: "Model time limit, in minutes",
    hint: "For one answer. A CPU may need a few minutes to read the rules.",
  },
  approvalMinutes: {
    label: "Approval time limit, in minutes",
    hint: "A request that nobody answers by then counts as a no.",
  },
  undoHours: {
    label: "Time to keep a copy, in hours",
    hint: "Until then, files that an approver had copied can be restored.",
  },
  commandMinutes: {
    label: "Command time limit, in minutes",
    hint: "Then the command is ended, with all that it started.",
  },
};

export function LimitsForm({ limits, mayEdit }: { limits: Limits; mayEdit: boolean }): ReactNode {
  return (
    <Card className="p-4">
      <ActionForm action={saveLimitsAction} done="Saved." className="flex flex-wrap gap-4">
        <fieldset disabled={!mayEdit} className="grid w-full gap-4 md:grid-cols-2">
          {Object.entries(FIELDS).map(([name, { blank, ...field }]) => (
            <Field key={name} {...field}>
              <Input
                name={name}
                type="number"
                required={!blank}
                placeholder={blank}
                defaultValue={limits[name as keyof Limits] ?? ""}
              />
            </Field>
          ))}
        </fieldset>
        {mayEdit && <Submit variant="primary">Save limits</Submit>}
      </ActionForm>
    </Card>
  );
}
