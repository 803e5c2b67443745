import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { VERDICT_LOOKS } from "@/components/runs/looks";
import { Badge, Card, Command, Link, Revealed } from "@/components/ui";
import { plural } from "@/lib/base";
import type { Replay } from "@/lib/policy/assessment";

type PastCommandsProps = { replay: Promise<Replay | { error: string }> };

export async function PastCommands({ replay }: PastCommandsProps): Promise<ReactNode> {
  const result = await replay;
  if ("error" in result) return <p className="text-bad">{result.error}</p>;
  return <ChangedVerdicts {...result} />;
}

export function ChangedVerdicts({ found, checked, changed }: Replay): ReactNode {
  if (found === 0) return <p className="text-muted">No command has been put to this host yet.</p>;
  return (
    <>
      <p className="text-muted">
        {changed.length} of the latest {plural(checked, "command")}, checked against the machine as
        it is now.
        {checked < found && ` There was no time for ${found - checked} more.`}
      </p>
      <Card className="divide-y empty:hidden">
        {changed.map(({ command, runId, before, after, summary }) => (
          <article key={command} className="space-y-2 p-3">
            <div className="flex flex-wrap items-center justify-between gap-2">
              <Link className="link min-w-0 wrap-anywhere" href={`/runs/${runId}`}>
                <Revealed text={summary} />
              </Link>
              <div className="flex items-center gap-1.5">
                <Badge {...VERDICT_LOOKS[before]} />
                <ArrowRight role="img" aria-label="becomes" className="text-muted" />
                <Badge {...VERDICT_LOOKS[after]} />
              </div>
            </div>
            <Command text={command} />
          </article>
        ))}
      </Card>
    </>
  );
}
