import type { ReactNode } from "react";
import { removePriceAction } from "@/app/actions/spend";
import { ActionButton, CardList } from "@/components/ui";
import { type DatedPrice, describePrice, nameMonth, PROVIDER_NAMES } from "@/lib/team/spend";
import { PriceDialog } from "./price-dialog";

type PriceListProps = { prices: DatedPrice[]; mayEdit: boolean };

export function PriceList({ prices, mayEdit }: PriceListProps): ReactNode {
  return (
    <CardList label="Prices">
      {prices.map(({ provider, model, price, asOf, source }) => (
        <li key={`${provider} ${model}`} className="flex flex-wrap items-center gap-2 px-4 py-2.5">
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
            <ActionButton
              action={removePriceAction}
              values={{ provider, model }}
              variant="quiet"
              label="Remove"
            />
          )}
          {mayEdit && <PriceDialog label="Edit…" name={{ provider, model }} price={price} />}
        </li>
      ))}
    </CardList>
  );
}
