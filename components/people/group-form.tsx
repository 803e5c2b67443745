import type { ReactNode } from "react";
import { saveGroupAction } from "@/app/actions/approvals";
import {
  ActionForm,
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

function GroupFields({ group, people, channels }: GroupChoices & { group?: Group }): ReactNode {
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
      <fieldset className="col-span-full min-w-0">
        <legend className="mb-1 font-medium">Members</legend>
        <div className="flex flex-wrap gap-x-4">
          {people.map(({ id, name }) => (
            <label key={id} className="flex min-h-10 items-center gap-1.5 wrap-anywhere md:min-h-8">
              <input
                type="checkbox"
                name="memberIds"
                value={id}
                defaultChecked={group?.members.some((it) => it.id === id)}
                className="size-4 shrink-0 accent-accent"
              />
              {name}
            </label>
          ))}
        </div>
      </fieldset>
    </>
  );
}
