import type { ReactNode } from "react";
import { Field, Select } from "@/components/ui";
import type { GrantOffer, GrantSpan } from "@/lib/operations/approvals";
import { Deeds } from "./deeds";

const SPANS: Record<GrantSpan, string> = {
  session: "This agent session, up to 8 hours",
  "30min": "30 minutes",
};

export function GrantChoice({ offer }: { offer: GrantOffer }): ReactNode {
  return (
    <>
      <div className="space-y-1.5 rounded-md border bg-sunken p-3">
        <p>Nobody is asked about a later command that does only this, at no higher risk:</p>
        <Deeds deeds={offer.deeds} />
      </div>
      <Field label="For how long">
        <Select
          name="grant"
          defaultValue={offer.spans.at(-1)}
          options={offer.spans.map((id) => ({ id, name: SPANS[id] }))}
        />
      </Field>
    </>
  );
}
