import type { ReactNode } from "react";
import { correctChargeAction } from "@/app/actions/spend";
import {
  ActionForm,
  Button,
  CardList,
  Dialog,
  Field,
  Input,
  Section,
  Submit,
} from "@/components/ui";
import { formatUtc, plural } from "@/lib/base";
import { type AssumedCall, formatDollars, type Spend } from "@/lib/team/spend";
import { DollarsInput } from "./dollars-input";

export function AssumedCharges({ spend, isAdmin }: { spend: Spend; isAdmin: boolean }): ReactNode {
  const { assumed, assumedCalls } = spend;
  if (assumed.billed === 0) return null;
  const others = assumed.calls - assumedCalls.length;
  return (
    <Section
      title={`${formatDollars(assumed.billed)} of what is billed is assumed`}
      lead={`${plural(assumed.calls, "call")} ended with no count of tokens, so Belay charged the most that the provider could have. An admin can enter the real cost from the provider's usage page.`}
    >
      <CardList label="Assumed charges">
        {assumedCalls.map((call) => (
          <li key={call.id} className="flex items-center gap-3 px-3 py-2">
            <div className="min-w-0 grow wrap-anywhere">
              {call.model}, {formatUtc(call.createdAt)} UTC
              {call.error && <p className="text-xs/5 text-muted">{call.error}</p>}
            </div>
            <span className="tabular-nums">{formatDollars(call.cost)}</span>
            {isAdmin && <Correction call={call} />}
          </li>
        ))}
        {others > 0 && (
          <li className="px-3 py-2 text-muted">And {plural(others, "cheaper call")}.</li>
        )}
      </CardList>
    </Section>
  );
}

function Correction({ call }: { call: AssumedCall }): ReactNode {
  return (
    <Dialog
      trigger={<Button>Correct…</Button>}
      title={`Correct the charge of ${formatDollars(call.cost)}`}
      description="The caps then count what you enter. Your name and reason are recorded."
    >
      <ActionForm
        action={correctChargeAction}
        values={{ callId: call.id }}
        className="grid gap-3 sm:grid-cols-3"
      >
        <Field label="Cost in dollars">
          <DollarsInput name="cost" />
        </Field>
        <Field label="Reason" className="sm:col-span-2">
          <Input name="reason" required maxLength={500} />
        </Field>
        <Submit variant="primary">Save cost</Submit>
      </ActionForm>
    </Dialog>
  );
}
