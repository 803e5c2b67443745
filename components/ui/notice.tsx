import clsx from "clsx";
import { CircleCheck, Info, type LucideIcon, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { TEXT, TINT, type Tone } from "./tone";

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  active: Info,
  good: CircleCheck,
  caution: TriangleAlert,
  bad: OctagonAlert,
};

interface NoticeProps {
  tone: Tone;
  title: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, actions, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={clsx("flex flex-wrap items-center gap-3 rounded-lg border p-3", TINT[tone])}>
      <div className="flex min-w-0 grow basis-72 gap-2.5">
        <Icon className={clsx("mt-0.5", TEXT[tone])} />
        <div className="min-w-0 grow space-y-1 wrap-anywhere">
          <p className="font-medium">{title}</p>
          {children && <div className="text-muted">{children}</div>}
        </div>
      </div>
      {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
    </div>
  );
}
