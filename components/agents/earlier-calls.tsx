import type { ReactNode } from "react";
import { Badge, Revealed, TextLink } from "@/components/ui";
import type { CallContext } from "@/lib/insight/views";
import { FATE_LOOKS, lookOfResult } from "./looks";

/** How the agent came to ask, for whoever decides. */
export function EarlierCalls({ session, earlier }: CallContext): ReactNode {
  if (!session || earlier.length === 0) return null;
  return (
    <div className="space-y-1.5">
      <p className="text-muted">
        The last commands of <TextLink href={`/agents/${session.id}`}>its session</TextLink>:
      </p>
      <ol aria-label="The session's last commands" className="space-y-1">
        {earlier.map(({ runId, command, fate, reported }) => (
          <li key={runId} className="flex items-center justify-between gap-3">
            <Revealed
              as="code"
              className="min-w-0 truncate text-[13px]"
              text={command.slice(0, 300)}
            />
            <Badge {...(reported?.failed ? lookOfResult(reported) : FATE_LOOKS[fate])} />
          </li>
        ))}
      </ol>
    </div>
  );
}
