import type { ReactNode } from "react";
import { Badge, CardList, Link, RelativeTime, Revealed } from "@/components/ui";
import { plural } from "@/lib/base";
import type { DeliveryView } from "@/lib/team/notifications";
import { DELIVERY_LOOKS, TYPE_NAMES } from "./looks";

export function DeliveryList({ deliveries }: { deliveries: DeliveryView[] }): ReactNode {
  return (
    <CardList label="Deliveries">
      {deliveries.map((delivery) => (
        <Row key={delivery.id} {...delivery} />
      ))}
    </CardList>
  );
}

function Row(delivery: DeliveryView): ReactNode {
  const { status, type, summary, path, channel, at, tries, lastError, nextTryAt } = delivery;
  return (
    <li className="flex items-start gap-3 px-4 py-2.5">
      <div className="min-w-0 grow wrap-anywhere">
        <Link className="font-medium hover:underline" href={path}>
          <Revealed text={summary} />
        </Link>
        <p className="text-xs text-muted">
          {TYPE_NAMES[type]} to {channel}, <RelativeTime at={at} />
          {lastError && ` · ${plural(tries, "try", "tries")}`}
          {nextTryAt && (
            <>
              {" · next try "}
              <RelativeTime at={nextTryAt} />
            </>
          )}
        </p>
        {lastError && (
          <p className={status === "sent" ? "text-xs text-muted" : "text-xs text-bad"}>
            Last error: {lastError}
          </p>
        )}
      </div>
      <Badge {...DELIVERY_LOOKS[status]} />
    </li>
  );
}
