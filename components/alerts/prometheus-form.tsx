import type { ReactNode } from "react";
import { savePrometheusAction } from "@/app/actions/alerts";
import { ActionForm, Card, Field, Input, Submit, VERBATIM } from "@/components/ui";

export function PrometheusForm({ address }: { address: string | null }): ReactNode {
  return (
    <Card className="p-4">
      <ActionForm
        action={savePrometheusAction}
        done="Saved."
        className="flex flex-wrap items-end gap-3"
      >
        <Field label="Address" className="grow basis-64">
          <Input
            key={address}
            name="address"
            inputMode="url"
            defaultValue={address ?? ""}
            placeholder="http://localhost:9090"
            {...VERBATIM}
            className="font-mono"
          />
        </Field>
        <Submit>Test and save</Submit>
      </ActionForm>
    </Card>
  );
}
