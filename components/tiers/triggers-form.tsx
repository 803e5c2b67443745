import type { ReactNode } from "react";
import { saveTriggersAction } from "@/app/actions/tiers";
import { ActionForm, Card, Field, Input, Select, Submit } from "@/components/ui";
import type { Triggers } from "@/lib/team/settings";

const FIELDS: Record<keyof Triggers, { label: string; hint?: string }> = {
  confidenceBelow: {
    label: "Confidence under, in percent",
    hint: "A verifier with no opinion that counts is 0% sure. At 0 this never calls Review.",
  },
  riskFrom: { label: "Risk from", hint: "The guard's score, from 0 to 100." },
  onDelete: { label: "Deleting files" },
  onPermissions: { label: "Changing permissions or owners" },
  cpuPercent: { label: "CPU over, in percent", hint: "On the host, apart from Ollama." },
  cpuMinutes: { label: "For minutes", hint: "Without a break." },
};

type TriggersFormProps = { triggers: Triggers; mayEdit: boolean };

export function TriggersForm({ triggers, mayEdit }: TriggersFormProps): ReactNode {
  return (
    <Card className="p-4">
      <ActionForm action={saveTriggersAction} done="Saved." className="flex flex-wrap gap-4">
        <fieldset disabled={!mayEdit} className="grid w-full gap-4 md:grid-cols-2">
          {Object.entries(FIELDS).map(([name, field]) => {
            const value = triggers[name as keyof Triggers];
            return (
              <Field key={name} {...field}>
                {typeof value === "number" ? (
                  <Input name={name} type="number" required defaultValue={value} />
                ) : (
                  <Select key={String(value)} name={name} defaultValue={String(value)}>
                    <option value="true">Always calls Review</option>
                    <option value="false">Only by its risk</option>
                  </Select>
                )}
              </Field>
            );
          })}
        </fieldset>
        {mayEdit && <Submit variant="primary">Save triggers</Submit>}
      </ActionForm>
    </Card>
  );
}
