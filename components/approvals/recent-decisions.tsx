import type { ReactNode } from "react";
import { STEP_LOOKS } from "@/components/runs/looks";
import { Badge, type BadgeProps, CardList, Link, RelativeTime, Revealed } from "@/components/ui";
import type { PastApproval } from "@/lib/insight/views";

const APPROVED = { ...STEP_LOOKS.succeeded, label: "Approved" };

const LOOKS: Record<PastApproval["status"], BadgeProps> = {
  pending: STEP_LOOKS.awaiting,
  approved: APPROVED,
  used: APPROVED,
  rejected: STEP_LOOKS.rejected,
  expired: STEP_LOOKS.expired,
  void: { ...STEP_LOOKS.cancelled, label: "Withdrawn" },
};

export function RecentDecisions({ approvals }: { approvals: PastApproval[] }): ReactNode {
  return (
    <CardList>
      {approvals.map(({ id, status, at, by, brokeGlass, command, runId }) => (
        <li key={id}>
          <Link
            href={`/runs/${runId}`}
            className="grid grid-cols-[6rem_minmax(0,1fr)] items-center gap-x-3 gap-y-1.5 px-3 py-2 hover:bg-sunken/60 lg:grid-cols-[6rem_minmax(0,1fr)_auto]"
          >
            <Badge {...LOOKS[status]} />
            <Revealed
              as="code"
              className="truncate text-[13px] max-lg:order-last max-lg:col-span-2"
              text={command}
            />
            <span className="truncate text-right text-xs text-muted">
              {by && `${by}${brokeGlass ? " broke the glass" : ""} · `}
              <RelativeTime at={at} />
            </span>
          </Link>
        </li>
      ))}
    </CardList>
  );
}
