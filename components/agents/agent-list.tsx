import { Check, History } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type BadgeProps, CardList, RelativeTime, Revealed } from "@/components/ui";
import type { AgentRow } from "@/lib/insight/views";

export function AgentList(props: { agents: AgentRow[]; hasRules: boolean }): ReactNode {
  return (
    <CardList label="Connected agents">
      {props.agents.map((agent) => (
        <li key={agent.id} className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-3 py-2.5">
          <div className="min-w-0 grow basis-64 wrap-anywhere">
            <Revealed as="p" className="font-medium" text={`${agent.user} on ${agent.machine}`} />
            <p className="text-xs/5 text-muted">
              <Revealed text={agent.client} />
              {agent.keyName && ` · key ${agent.keyName}`} · seen{" "}
              <RelativeTime at={agent.lastSeenAt} />
            </p>
          </div>
          {(props.hasRules || !agent.isCurrent) && <Badge {...lookOfRules(agent)} />}
        </li>
      ))}
    </CardList>
  );
}

function lookOfRules({ isCurrent, version, rulesVersion }: AgentRow): BadgeProps {
  const name = version ? `Version ${version}` : "Rules";
  if (isCurrent) return { label: `${name}, current`, tone: "good", icon: Check };
  const label = rulesVersion ? `${name}, out of date` : "No team rules yet";
  return { label, tone: "caution", icon: History };
}
