import { Bot, Cog, User } from "lucide-react";
import type { ReactNode } from "react";
import { Revealed, Words } from "@/components/ui";
import type { AuditRow } from "@/lib/team/audit";

/** The icon tells a person who is called "Belay" from Belay. */
export const ACTORS = {
  person: { Icon: User, label: "Person", colour: "text-accent" },
  model: { Icon: Bot, label: "Model", colour: "text-muted" },
  system: { Icon: Cog, label: "System", colour: "text-muted" },
};

const MAX_SHOWN = 600;

/** Who did what, with `children` beside it for its time and links. */
export function EventItem({ row, children }: { row: AuditRow; children: ReactNode }): ReactNode {
  const { seq, who, action, command, detail } = row;
  const { Icon, label, colour } = ACTORS[row.actorKind];
  return (
    <li
      id={`event-${seq}`}
      className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 px-3 py-2.5 target:bg-accent-tint lg:grid-cols-[auto_minmax(0,1fr)_auto]"
    >
      <Icon role="img" aria-label={label} className={`mt-0.5 ${colour}`} />
      <div className="wrap-anywhere">
        <p>
          <Revealed as="span" className="font-medium" text={who} /> <Revealed text={action} />
        </p>
        {command && (
          <p dir="ltr" className="font-mono text-[13px]/5 whitespace-pre-wrap">
            <Words text={shortened(command)} />
          </p>
        )}
        {detail && (
          <Revealed
            as="p"
            className="text-xs/5 whitespace-pre-line text-muted"
            text={row.type === "incident.noted" ? detail : shortened(detail)}
          />
        )}
      </div>
      <p className="flex flex-wrap content-start gap-x-3 text-xs/5 text-muted tabular-nums max-lg:col-start-2">
        {children}
      </p>
    </li>
  );
}

function shortened(text: string): string {
  if (text.length <= MAX_SHOWN) return text;
  return `${text.slice(0, MAX_SHOWN)}… (the rest is in the export)`;
}
