import type { ReactNode } from "react";
import { renameHostAction, retireHostAction } from "@/app/actions/hosts";
import {
  ActionButton,
  ActionForm,
  Button,
  Confirm,
  Dialog,
  Field,
  Input,
  Submit,
  VERBATIM,
} from "@/components/ui";
import type { Host } from "@/lib/platform/db";

export function RenameAndRetire({
  host: { id: hostId, name, retiredAt },
}: {
  host: Host;
}): ReactNode {
  return (
    <div className="flex gap-2">
      <Dialog
        key={name}
        trigger={<Button>Rename…</Button>}
        title={`Rename ${name}`}
        description="It keeps its history, and the restrictions and alerts of its old name. Permissions in the rules, and programs that call the API, need the new one."
      >
        <ActionForm action={renameHostAction} values={{ hostId }} className="grid gap-3">
          <Field label="New name">
            <Input name="name" required defaultValue={name} {...VERBATIM} />
          </Field>
          <Submit variant="primary">Rename host</Submit>
        </ActionForm>
      </Dialog>
      {retiredAt ? (
        <ActionButton
          action={retireHostAction}
          values={{ hostId, isBack: "true" }}
          label="Bring back"
        />
      ) : (
        <Confirm
          verb="Retire"
          noun="host"
          name={name}
          action={retireHostAction}
          values={{ hostId }}
        >
          It takes no more work, and Belay stops contacting it. Its history stays, and you can bring
          it back.
        </Confirm>
      )}
    </div>
  );
}
