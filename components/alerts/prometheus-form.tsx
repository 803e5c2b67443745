import type { ReactNode } from "react";
import { savePrometheusAction } from "@/app/actions/alerts";
import { ActionForm, Card, CodeInput, Field, Submit } from "@/components/ui";

export function PrometheusForm({ address }: { address: string | null }): ReactNode {
  return (
    <Card className="p-4">
      <ActionForm
        action={savePrometheusAction}
        done="Saved."
        className="flex flex-wrap items-end gap-3"
      >
        <Field label="Address" className="grow basis-64">
          <CodeInput
            key={address}
            name="address"
            inputMode="url"
            defaultValue={address ?? ""}
            placeholder="http://localhost:9090"
          />
        </Field>
        <Submit>Test and save</Submit>
      </ActionForm>
    </Card>
  );
}
