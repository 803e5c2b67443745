import type { ReactNode } from "react";
import { addHostAction, addSshHostAction, changeHostAction } from "@/app/actions/settings";
import {
  ActionForm,
  Card,
  CodeInput,
  Field,
  Input,
  Select,
  Submit,
  VERBATIM,
} from "@/components/ui";
import type { Candidate } from "@/lib/operations/approvals";
import type { Host, HostMode } from "@/lib/platform/db";
import { fingerprintOf } from "@/lib/platform/machines";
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
        <p className="wrap-anywhere text-muted">{describePlace(host)}</p>
      </div>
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

function describePlace({ kind, cwd, address }: Host): string {
  if (kind === "practice") return `Changes stay inside ${cwd}.`;
  return kind === "ssh" ? `Over SSH, at ${address}.` : "This machine, as the user that runs Belay.";
}

type AddHostFormProps = { label: string; isRemote?: boolean };

export function AddHostForm({ label, isRemote = false }: AddHostFormProps): ReactNode {
  return (
    <Card role="group" aria-label={label} className="p-4">
      <ActionForm
        action={isRemote ? addSshHostAction : addHostAction}
        done="Added."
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
        <p className="w-full text-xs text-muted">
          It starts in solo mode, where one person can start a command and approve it alone. Change
          that on its card once it is added.
        </p>
        <Submit variant="primary">Add host</Submit>
      </ActionForm>
    </Card>
  );
}

function SshFields({ host }: { host?: Host }): ReactNode {
  return (
    <>
      <Field label="Address" hint="A name from the ssh config, user@host or ssh://user@host:port.">
        <CodeInput
          name="address"
          required
          defaultValue={host?.address ?? ""}
          placeholder="ops@web-1"
        />
      </Field>
      <Field label="Host key fingerprint" hint="Leave it blank to see the one that the host shows.">
        <CodeInput
          name="fingerprint"
          defaultValue={host?.hostKey ? fingerprintOf(host.hostKey) : ""}
          placeholder="SHA256:…"
        />
      </Field>
    </>
  );
}

function PlaceFields({ host, isRemote }: { host?: Host; isRemote: boolean }): ReactNode {
  return (
    <>
      <Field label="Rule file or folder" hint={isRemote ? "On Belay's own machine." : undefined}>
        <CodeInput
          name="rulesFile"
          defaultValue={host?.rulesFile}
          placeholder="/srv/ops/AGENTS.md"
          required
        />
      </Field>
      <Field label="Working folder" hint={isRemote ? "On the host." : undefined}>
        <CodeInput name="cwd" defaultValue={host?.cwd} placeholder="/srv/ops" required />
      </Field>
    </>
  );
}

function ModeField({ mode }: { mode: HostMode }): ReactNode {
  return (
    <Field label="What runs without a person">
      <Select key={mode} name="mode" defaultValue={mode} options={MODES} />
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

function KubeContextField({ context }: { context: string | null }): ReactNode {
  return (
    <Field
      label="Kubernetes context"
      hint="Optional. Commands stay in it, and approvals list their objects."
    >
      <CodeInput name="kubeContext" defaultValue={context ?? ""} />
    </Field>
  );
}

function GroupField({ name }: { name: string | null }): ReactNode {
  return (
    <Field label="Group" hint="Optional. One task can go to all hosts of a group.">
      <Input name="groupName" defaultValue={name ?? ""} placeholder="web" {...VERBATIM} />
    </Field>
  );
}
