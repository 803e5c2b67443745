import type { ReactNode } from "react";
import { saveGroupAction } from "@/app/actions/approvals";
import {
  ActionForm,
  Checkbox,
  Checkboxes,
  CodeInput,
  Field,
  FreshForm,
  Input,
  type Named,
  Select,
  Submit,
} from "@/components/ui";
import { type Group, MAX_QUORUM } from "@/lib/operations/approvals";

export interface GroupChoices {
  /** Those who may be members. */
  people: Named<string>[];
  channels: Named[];
  hasSso: boolean;
}

export function NewGroupForm(choices: GroupChoices): ReactNode {
  return (
    <FreshForm action={saveGroupAction} className="grid gap-3 md:grid-cols-3">
      <Field label="Group name" hint="As a rule writes it, such as dba.">
        <CodeInput name="name" required maxLength={40} />
      </Field>
      <GroupFields {...choices} />
      <div className="col-span-full">
        <Submit variant="primary">Add group</Submit>
      </div>
    </FreshForm>
  );
}

export function EditGroupForm({ group, ...choices }: GroupChoices & { group: Group }): ReactNode {
  return (
    <ActionForm
      action={saveGroupAction}
      values={{ groupId: group.id, name: group.name }}
      done="Group saved."
      className="grid gap-3"
    >
      <GroupFields group={group} {...choices} />
      <Submit variant="primary">Save group</Submit>
    </ActionForm>
  );
}

function GroupFields({
  group,
  people,
  channels,
  hasSso,
}: GroupChoices & { group?: Group }): ReactNode {
  return (
    <>
      <Field label="Quorum" hint="How many members must approve.">
        <Input
          name="quorum"
          type="number"
          required
          min={1}
          max={MAX_QUORUM}
          defaultValue={group?.quorum ?? 1}
        />
      </Field>
      <Field label="Channel" hint="Where its requests are sent.">
        <Select name="channelId" defaultValue={group?.channel?.id ?? ""} options={channels}>
          <option value="">Every channel</option>
        </Select>
      </Field>
      {(hasSso || group?.ssoGroup) && (
        <Field label="Group at the provider" hint="Optional. Its people are then the members.">
          <CodeInput name="ssoGroup" defaultValue={group?.ssoGroup ?? ""} />
        </Field>
      )}
      <Checkboxes legend="Members">
        {people.map(({ id, name }) => (
          <Checkbox
            key={id}
            name="memberIds"
            value={id}
            defaultChecked={group?.members.some((it) => it.id === id)}
          >
            {name}
          </Checkbox>
        ))}
      </Checkboxes>
    </>
  );
}
