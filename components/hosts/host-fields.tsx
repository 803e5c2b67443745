import type { ReactNode } from "react";
import { CodeInput, Field, Input, Select, VERBATIM } from "@/components/ui";
import type { Host, HostMode } from "@/lib/platform/db";
import { fingerprintOf } from "@/lib/platform/machines";

const MODES: Record<HostMode, string> = {
  suggest: "Suggest: nothing",
  supervised: "Supervised: only reads",
  autonomous: "Autonomous: all the guard allows",
};

export function SshFields({ host }: { host?: Host }): ReactNode {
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

export function PlaceFields({ host, isRemote }: { host?: Host; isRemote: boolean }): ReactNode {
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

export function ModeField({ mode }: { mode: HostMode }): ReactNode {
  return (
    <Field label="What runs without a person">
      <Select key={mode} name="mode" defaultValue={mode} options={MODES} />
    </Field>
  );
}

export function SudoField({ maySudo }: { maySudo: boolean }): ReactNode {
  return (
    <Field
      label="May use sudo"
      hint="Needs passwordless sudo. Belay also uses it to list files that only root can see."
    >
      <Select key={String(maySudo)} name="maySudo" defaultValue={String(maySudo)}>
        <option value="false">No: deny sudo, doas and su</option>
        <option value="true">Yes</option>
      </Select>
    </Field>
  );
}

export function KubeContextField({ context }: { context: string | null }): ReactNode {
  return (
    <Field
      label="Kubernetes context"
      hint="Optional. Commands stay in it, and approvals list their objects."
    >
      <CodeInput name="kubeContext" defaultValue={context ?? ""} />
    </Field>
  );
}

export function GroupField({ name }: { name: string | null }): ReactNode {
  return (
    <Field label="Group" hint="Optional. One task can go to all hosts of a group.">
      <Input name="groupName" defaultValue={name ?? ""} placeholder="web" {...VERBATIM} />
    </Field>
  );
}
