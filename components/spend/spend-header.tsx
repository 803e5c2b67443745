import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink, buttonStyle, PageHeader } from "@/components/ui";
import { addMonths, nameMonth, type Spend } from "@/lib/team/spend";

export function SpendHeader({ spend }: { spend: Spend }): ReactNode {
  const { month, currentMonth, timeZone, total } = spend;
  const step = (count: number, label: string, icon: ReactNode): ReactNode => (
    <ButtonLink href={`/spend?month=${addMonths(month, count)}`} aria-label={label} title={label}>
      {icon}
    </ButtonLink>
  );
  return (
    <PageHeader
      title="Spend"
      lead={`${nameMonth(month)}, in the time zone ${timeZone}.`}
      actions={
        <div className="flex gap-2">
          {step(-1, "Previous month", <ChevronLeft />)}
          {month < currentMonth && step(1, "Next month", <ChevronRight />)}
          <ButtonLink href="/settings/budget">Budget</ButtonLink>
          {total.calls > 0 && (
            <a className={buttonStyle()} href={`/api/internal/spend?month=${month}`} download>
              <Download /> Export CSV
            </a>
          )}
        </div>
      }
    />
  );
}
