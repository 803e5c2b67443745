import clsx from "clsx";
import { Lock, Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Card, Link } from "@/components/ui";
import type { Layout } from "@/lib/agents/planner";
import { formatNumber } from "@/lib/base";
import { ruleHref } from "./links";

type Placed = Layout["sections"][number];

/** Each section of the rules, with its place in the model's window or the word that it had none. */
export function PromptLayout({ layout, hostId }: { layout: Layout; hostId: number }): ReactNode {
  return (
    <Card className="overflow-hidden">
      <table className="w-full table-fixed text-xs tabular-nums [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1">
        <thead className="border-b bg-sunken text-left text-muted [&_th]:h-7 [&_th]:font-normal">
          <tr>
            <th>Section</th>
            <th className="w-32">Sent</th>
            <th className="w-16 text-right max-sm:hidden">Tokens</th>
            <th className="w-24 text-right max-sm:hidden">From token</th>
            <th className="w-2/5 max-lg:hidden">
              Place in the window of {formatNumber(layout.window)}
            </th>
          </tr>
        </thead>
        <tbody>
          {layout.sections.map((section) => (
            <Row key={section.id} section={section} window={layout.window} hostId={hostId} />
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Row(props: { section: Placed; window: number; hostId: number }): ReactNode {
  const { id, title, startLine, tokens, hard, offset } = props.section;
  const percent = (count: number): string => `${(count / props.window) * 100}%`;
  return (
    <tr className="h-7">
      <td>
        <span className="flex items-center gap-2">
          <code className="w-6 shrink-0 text-muted">{id}</code>
          <Link
            href={ruleHref(props.hostId, { file: props.section.file, line: startLine })}
            className="truncate hover:underline"
          >
            {title}
          </Link>
          {hard && (
            <span className="flex items-center gap-1 text-accent">
              <Lock className="size-3" /> critical
            </span>
          )}
        </span>
      </td>
      <td>
        <Fate section={props.section} />
      </td>
      <td className="text-right text-muted max-sm:hidden">{formatNumber(tokens)}</td>
      <td className="text-right max-sm:hidden">{offset !== null && formatNumber(offset)}</td>
      <td className="max-lg:hidden">
        {offset !== null && (
          <div aria-hidden className="h-2 rounded-xs bg-sunken">
            <div
              className={clsx("h-2 min-w-0.5 rounded-xs", hard ? "bg-accent" : "bg-muted")}
              style={{ marginLeft: percent(offset), width: percent(tokens) }}
            />
          </div>
        )}
      </td>
    </tr>
  );
}

function Fate({ section: { offset, why } }: { section: Placed }): ReactNode {
  if (why === "did_not_fit") {
    const label = offset === null ? "Left out" : "Cut short";
    return <Badge tone="caution" icon={Scissors} label={label} />;
  }
  if (why === "empty") return <span className="text-muted">Only a heading</span>;
  if (offset === null && why !== "muted") return <span className="text-muted">Not chosen</span>;
  if (why === "not_relevant") return "Key rules only";
  if (why === "muted") return "Example muted";
  return why === "risk" ? "Condensed" : "In full";
}
