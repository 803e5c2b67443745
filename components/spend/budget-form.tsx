import type { ReactNode } from "react";
import { saveBudgetAction } from "@/app/actions/spend";
import { ActionForm, Card, Field, Input, Submit, VERBATIM } from "@/components/ui";
import type { Budget } from "@/lib/platform/db";
import { DollarsInput } from "./dollars-input";

const ESTIMATES = [
  ["planEstimate", "Plan"],
  ["verifyEstimate", "Verify"],
  ["reviewEstimate", "Review on Ollama"],
] as const;

export function BudgetForm({ budget, mayEdit }: { budget: Budget; mayEdit: boolean }): ReactNode {
  return (
    <Card className="p-4">
      <ActionForm action={saveBudgetAction} done="Saved." className="flex flex-wrap gap-4">
        <fieldset disabled={!mayEdit} className="grid w-full gap-4 md:grid-cols-2">
          <Field label="Review cap" hint="The most that Review may be billed in a month.">
            <DollarsInput name="reviewCap" nanos={budget.reviewCap} />
          </Field>
          <Field
            label="Overall cap"
            hint="For all tiers in a month. Estimates count towards its warning, and block nothing."
          >
            <DollarsInput name="overallCap" nanos={budget.overallCap} />
          </Field>
          <Field
            label="Kept for live runs, in percent"
            hint="Evaluations stop when only this much of a cap is left."
          >
            <Input name="livePercent" type="number" required defaultValue={budget.livePercent} />
          </Field>
          <Field
            label="Time zone"
            hint="Days and months begin by it. Earlier calls keep their day."
          >
            <Input
              name="timeZone"
              list="time-zones"
              required
              {...VERBATIM}
              defaultValue={budget.timeZone}
            />
          </Field>
          <datalist id="time-zones">
            {Intl.supportedValuesOf("timeZone").map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
        </fieldset>
        <fieldset disabled={!mayEdit} className="grid w-full gap-4 md:grid-cols-3">
          <legend className="mb-2 text-muted">Estimates for a thousand local calls</legend>
          {ESTIMATES.map(([name, label]) => (
            <Field key={name} label={label}>
              <DollarsInput name={name} nanos={budget[name]} />
            </Field>
          ))}
        </fieldset>
        {mayEdit && <Submit variant="primary">Save budget</Submit>}
      </ActionForm>
    </Card>
  );
}
