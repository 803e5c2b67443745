import type { ReactNode } from "react";
import { removePriceAction } from "@/app/actions/spend";
import { ActionForm, Card, Submit } from "@/components/ui";
import { type DatedPrice, describePrice, nameMonth, PROVIDER_NAMES } from "@/lib/team/spend";
import { PriceDialog } from "./price-dialog";

export function PriceList({
  prices,
  mayEdit,
}: {
  prices: DatedPrice[];
  mayEdit: boolean;
}): ReactNode {
  return (
    <Card>
      <ul aria-label="Prices" className="divide-y">
        {prices.map(({ provider, model, price, asOf, source }) => (
          <li
            key={`${provider} ${model}`}
            className="flex flex-wrap items-center gap-2 px-4 py-2.5"
          >
            <div className="min-w-0 grow basis-56 wrap-anywhere">
              <p>
                <span className="font-medium">{model}</span>: {describePrice(price)}
              </p>
              <p className="text-xs text-muted">
                {PROVIDER_NAMES[provider]} ·{" "}
                {source === "list" ? `List price of ${nameMonth(asOf)}` : `Entered on ${asOf}`}
              </p>
            </div>
            {mayEdit && source === "admin" && (
              <ActionForm action={removePriceAction} values={{ provider, model }} errorsAsToast>
                <Submit variant="quiet">Remove</Submit>
              </ActionForm>
            )}
            {mayEdit && <PriceDialog label="Edit…" name={{ provider, model }} price={price} />}
          </li>
        ))}
      </ul>
    </Card>
  );
}
