import type { ReactNode } from "react";
import { saveLimitsAction } from "@/app/actions/settings";
import { ActionForm, Card, Field, Input, Select, Submit } from "@/components/ui";
import type { Limits } from "@/lib/team/settings";

type Amount = Exclude<keyof Limits, "muteFlaggedExamples">;

const FIELDS: Record<Amount, { label: string; hint: string; blank?: string }> = {
  contextWindow: {
    label: "Context window, in tokens",
    hint: "Belay records which rules did not fit. Critical ones are never left out.",
    blank: "To suit the model",
  },
  modelMinutes: {
    label: "Model time limit, in minutes",
    hint: "For one answer. A CPU may need a few minutes to read the rules.",
  },
  keepLoadedMinutes: {
    label: "Time to keep the model loaded, in minutes",
    hint: "From its last use. A task that finds it unloaded waits while it loads and reads again.",
    blank: "Always",
  },
  approvalMinutes: {
    label: "Approval time limit, in minutes",
    hint: "A request that nobody answers by then counts as a no.",
  },
  undoHours: {
    label: "Time to keep a copy, in hours",
    hint: "Until then, files that an approver had copied can be restored.",
  },
  commandMinutes: {
    label: "Command time limit, in minutes",
    hint: "Then the command is ended, with all that it started.",
  },
  retentionDays: {
    label: "Time to keep output and prompts, in days",
    hint: "Older ones are deleted for good. Runs, decisions, the audit log and spend stay.",
    blank: "Always",
  },
};

export function LimitsForm({ limits, mayEdit }: { limits: Limits; mayEdit: boolean }): ReactNode {
  return (
    <Card className="p-4">
      <ActionForm action={saveLimitsAction} done="Saved." className="flex flex-wrap gap-4">
        <fieldset disabled={!mayEdit} className="grid w-full gap-4 md:grid-cols-2">
          {Object.entries(FIELDS).map(([name, { blank, ...field }]) => (
            <Field key={name} {...field}>
              <Input
                name={name}
                type="number"
                required={!blank}
                placeholder={blank}
                defaultValue={limits[name as Amount] ?? ""}
              />
            </Field>
          ))}
          <MuteField isMuted={limits.muteFlaggedExamples} />
        </fieldset>
        {mayEdit && <Submit variant="primary">Save limits</Submit>}
      </ActionForm>
    </Card>
  );
}

function MuteField({ isMuted }: { isMuted: boolean }): ReactNode {
  return (
    <Field
      label="Flagged examples"
      hint="The Rules page flags an example that keeps leading to denied commands."
    >
      <Select key={String(isMuted)} name="muteFlaggedExamples" defaultValue={String(isMuted)}>
        <option value="false">Keep them in prompts</option>
        <option value="true">Leave them out of prompts</option>
      </Select>
    </Field>
  );
}
