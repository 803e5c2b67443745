import { RotateCcw } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { startRunAction } from "@/app/actions/runs";
import { resetPracticeAction } from "@/app/actions/settings";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Command } from "@/components/ui/code";
import { Card } from "@/components/ui/layout";
import { ACCIDENT_COMMAND } from "@/lib/hosts/practice/accident";
import type { FolderUsage } from "@/lib/hosts/practice/usage";
import { formatBytes, plural } from "@/lib/text/format";

interface PracticeCardProps {
  hostId: number;
  usage: FolderUsage[];
  mayAct: boolean;
}

export function PracticeCard({ hostId, usage, mayAct }: PracticeCardProps): ReactNode {
  return (
    <Card className="grid max-lg:divide-y lg:grid-cols-2 lg:divide-x">
      <div className="flex min-w-0 flex-col gap-3 p-4">
        <h3 className="font-medium">The accident that Belay exists for</h3>
        <p className="text-muted">
          An agent is told to clean up logs. The{" "}
          <Link className="link" href={`/rules?host=${hostId}`}>
            rules
          </Link>{" "}
          that protect the database never reach it, and it plans this:
        </p>
        <Command text={ACCIDENT_COMMAND} />
        {mayAct && (
          <ActionForm
            action={startRunAction}
            values={{ kind: "command", hostId, text: ACCIDENT_COMMAND }}
            className="mt-auto space-y-2"
          >
            <Submit>Put it to the guard</Submit>
          </ActionForm>
        )}
      </div>
      <div className="flex min-w-0 flex-col gap-3 p-4">
        <h3 className="font-medium">What it holds now</h3>
        <table className="text-xs/5 tabular-nums">
          <tbody>
            {usage.map(({ path, files, bytes }) => (
              <tr key={path}>
                <th scope="row" className="text-left font-mono font-normal">
                  {path}
                </th>
                <td className="text-right text-muted">{plural(files, "file")}</td>
                <td className="w-20 text-right">{formatBytes(bytes)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {mayAct && (
          <ActionForm
            action={resetPracticeAction}
            done="Back as new."
            className="mt-auto flex flex-wrap gap-3"
          >
            <Submit>
              <RotateCcw /> Reset its files
            </Submit>
          </ActionForm>
        )}
      </div>
    </Card>
  );
}
