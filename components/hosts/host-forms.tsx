import type { ReactNode } from "react";
import { addHostAction, changeHostAction } from "@/app/actions/settings";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Field, Input, Select, VERBATIM } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import type { Candidate } from "@/lib/approvals/policy";
import type { Host } from "@/lib/db/generated/client";
import type { HostMode } from "@/lib/db/generated/enums";
import { PolicyForm } from "./policy-form";

const MODES: Record<HostMode, string> = {
  suggest: "Suggest: nothing",
  supervised: "Supervised: only reads",
  autonomous: "Autonomous: all the guard allows",
};

interface HostCardProps {
  host: Host;
  people: Candidate[];
  mayEdit: boolean;
}

export function HostCard({ host, people, mayEdit }: HostCardProps): ReactNode {
  const isPractice = host.kind === "practice";
  return (
    <Card role="group" aria-label={host.name} className="space-y-3 p-4">
      <div>
        <h3 className="font-medium">{host.name}</h3>
        <p className="wrap-anywhere text-muted">
          {isPractice ? `Fenced inside ${host.cwd}.` : "This machine, as the user that runs Belay."}
        </p>
      </div>
      <ActionForm
        action={changeHostAction}
        values={{ hostId: host.id }}
        done="Saved."
        className="flex flex-wrap gap-3"
      >
        <fieldset disabled={!mayEdit} className="grid w-full min-w-0 gap-3 md:grid-cols-2">
          {!isPractice && <PlaceFields host={host} />}
          <ModeField mode={host.mode} />
          <Field label="Who may waive a rule">
            <Select
              key={String(host.approversWaive)}
              name="approversWaive"
              defaultValue={String(host.approversWaive)}
            >
              <option value="false">Admins</option>
              <option value="true">Admins and approvers</option>
            </Select>
          </Field>
          {!isPractice && <SudoField maySudo={host.maySudo} />}
        </fieldset>
        {mayEdit && <Submit>Save</Submit>}
      </ActionForm>
      <PolicyForm host={host} people={people} mayEdit={mayEdit} />
    </Card>
  );
}

export function AddHostForm(): ReactNode {
  return (
    <Card role="group" aria-label="Add this machine" className="p-4">
      <ActionForm action={addHostAction} done="Added." className="flex flex-wrap gap-3">
        <div className="grid w-full gap-3 md:grid-cols-2">
          <Field label="Name" hint="Approvers type it to confirm a high-risk command.">
            <Input name="name" required placeholder="web-1" {...VERBATIM} />
          </Field>
          <ModeField mode="supervised" />
          <PlaceFields />
          <SudoField maySudo={false} />
        </div>
        <p className="w-full text-xs text-muted">
          It starts in solo mode, where one person can start a command and approve it alone. Change
          that on its card once it is added.
        </p>
        <Submit variant="primary">Add host</Submit>
      </ActionForm>
    </Card>
  );
}

function PlaceFields({ host }: { host?: Host }): ReactNode {
  const path = { required: true, className: "font-mono", ...VERBATIM };
  return (
    <>
      <Field label="Rule file or folder">
        <Input
          name="rulesFile"
          defaultValue={host?.rulesFile}
          placeholder="/srv/ops/AGENTS.md"
          {...path}
        />
      </Field>
      <Field label="Working folder">
        <Input name="cwd" defaultValue={host?.cwd} placeholder="/srv/ops" {...path} />
      </Field>
    </>
  );
}

function ModeField({ mode }: { mode: HostMode }): ReactNode {
  return (
    <Field label="What runs without a person">
      <Select key={mode} name="mode" defaultValue={mode}>
        {Object.entries(MODES).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}

function SudoField({ maySudo }: { maySudo: boolean }): ReactNode {
  return (
    <Field label="May use sudo" hint="It must need no password. The guard then also looks as root.">
      <Select key={String(maySudo)} name="maySudo" defaultValue={String(maySudo)}>
        <option value="false">No: deny sudo, doas and su</option>
        <option value="true">Yes</option>
      </Select>
    </Field>
  );
}
