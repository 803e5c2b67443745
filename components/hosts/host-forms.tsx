import type { ReactNode } from "react";
import {
  addHostAction,
  addSshHostAction,
  changeHostAction,
  importHostsAction,
} from "@/app/actions/hosts";
import {
  ActionForm,
  Card,
  Checkbox,
  Checkboxes,
  CodeTextarea,
  Field,
  Input,
  Select,
  Submit,
  VERBATIM,
} from "@/components/ui";
import type { Candidate } from "@/lib/operations/approvals";
import type { Host } from "@/lib/platform/db";
import {
  GroupField,
  KubeContextField,
  ModeField,
  PlaceFields,
  SshFields,
  SudoField,
} from "./host-fields";
import { PolicyForm } from "./policy-form";

const SOLO_NOTE = (
  <p className="col-span-full w-full text-xs text-muted">
    A host starts in solo mode, where one person can start a command and approve it alone. Change
    that on its page once it is added.
  </p>
);

interface HostCardProps {
  host: Host;
  people: Candidate[];
  mayEdit: boolean;
}

export function HostCard({ host, people, mayEdit }: HostCardProps): ReactNode {
  const isPractice = host.kind === "practice";
  return (
    <Card role="group" aria-label={host.name} className="space-y-3 p-4">
      <ActionForm
        action={changeHostAction}
        values={{ hostId: host.id }}
        done="Saved."
        className="flex flex-wrap gap-3"
      >
        <fieldset disabled={!mayEdit} className="grid w-full min-w-0 gap-3 md:grid-cols-2">
          {host.kind === "ssh" && <SshFields host={host} />}
          {!isPractice && <PlaceFields host={host} isRemote={host.kind === "ssh"} />}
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
          {!isPractice && <GroupField name={host.groupName} />}
          {!isPractice && <KubeContextField context={host.kubeContext} />}
        </fieldset>
        {mayEdit && <Submit>Save</Submit>}
      </ActionForm>
      <PolicyForm host={host} people={people} mayEdit={mayEdit} />
    </Card>
  );
}

type AddHostFormProps = { label: string; isRemote?: boolean };

export function AddHostForm({ label, isRemote = false }: AddHostFormProps): ReactNode {
  return (
    <Card role="group" aria-label={label} className="p-4">
      <ActionForm
        action={isRemote ? addSshHostAction : addHostAction}
        className="flex flex-wrap gap-3"
      >
        <div className="grid w-full gap-3 md:grid-cols-2">
          <Field label="Name" hint="Approvers type it to confirm a high-risk command.">
            <Input name="name" required placeholder="web-1" {...VERBATIM} />
          </Field>
          <ModeField mode="supervised" />
          {isRemote && <SshFields />}
          <PlaceFields isRemote={isRemote} />
          <SudoField maySudo={false} />
          <GroupField name={null} />
          <KubeContextField context={null} />
        </div>
        {SOLO_NOTE}
        <Submit variant="primary">Add host</Submit>
      </ActionForm>
    </Card>
  );
}

export function ImportHostsForm({ aliases }: { aliases: string[] }): ReactNode {
  return (
    <Card className="p-4">
      <ActionForm action={importHostsAction} className="grid gap-3 md:grid-cols-2">
        <Checkboxes legend="Hosts" hint="Belay contacts only those that are ticked.">
          {aliases.map((alias) => (
            <Checkbox key={alias} name="aliases" value={alias}>
              {alias}
            </Checkbox>
          ))}
        </Checkboxes>
        <PlaceFields isRemote />
        <ModeField mode="supervised" />
        <GroupField name={null} />
        <Field
          label="Host key fingerprints"
          hint="Only for hosts that are not in known_hosts. Paste what ssh-keygen -lf prints on each."
          className="col-span-full"
        >
          <CodeTextarea name="fingerprints" placeholder="SHA256:…" />
        </Field>
        {SOLO_NOTE}
        <div className="col-span-full">
          <Submit variant="primary">Import hosts</Submit>
        </div>
      </ActionForm>
    </Card>
  );
}
