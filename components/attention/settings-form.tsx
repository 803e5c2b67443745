import type { ReactNode } from "react";
import { saveAttentionSettingsAction } from "@/app/actions/attention";
import { ActionForm, Card, Field, Input, Section, Submit } from "@/components/ui";
import type { AttentionSettings } from "@/lib/insight/attention";

export function AttentionSettingsForm({ threshold, repeats }: AttentionSettings): ReactNode {
  return (
    <Section title="For all hosts">
      <Card>
        <ActionForm
          action={saveAttentionSettingsAction}
          done="Saved."
          className="flex flex-wrap items-end gap-3 p-4"
        >
          <Field label="Weak under" className="w-24">
            <Input name="threshold" required inputMode="decimal" defaultValue={threshold} />
          </Field>
          <label className="flex min-h-8 grow basis-72 items-center gap-2">
            <input
              type="checkbox"
              name="repeats"
              defaultChecked={repeats}
              className="size-4 shrink-0 accent-accent"
            />
            Repeat a host’s map monthly, and after its rules or the model change
          </label>
          <Submit>Save</Submit>
        </ActionForm>
      </Card>
    </Section>
  );
}
