import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { resetPracticeAction } from "@/app/actions/settings";
import { ActionForm, Card, Submit } from "@/components/ui";
import { formatBytes, plural } from "@/lib/base";
import type { FolderUsage } from "@/lib/platform/machines";

export function PracticeFiles(props: { usage: FolderUsage[]; mayAct: boolean }): ReactNode {
  const { usage, mayAct } = props;
  return (
    <Card className="flex flex-wrap items-center gap-4 p-4">
      <dl aria-label="What it holds now" className="flex grow basis-96 flex-wrap gap-x-6 gap-y-2">
        {usage.map(({ path, files, bytes }) => (
          <div key={path} className="text-xs/5 tabular-nums">
            <dt className="font-mono">{path}</dt>
            <dd className="text-muted">
              {plural(files, "file")}, {formatBytes(bytes)}
            </dd>
          </div>
        ))}
      </dl>
      {mayAct && (
        <ActionForm
          action={resetPracticeAction}
          done="Back as new."
          className="flex flex-wrap gap-3"
        >
          <Submit>
            <RotateCcw /> Reset its files
          </Submit>
        </ActionForm>
      )}
    </Card>
  );
}
