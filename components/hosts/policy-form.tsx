import type { ReactNode } from "react";
import { savePolicyAction } from "@/app/actions/approvals";
import {
  ActionForm,
  Checkbox,
  Checkboxes,
  Field,
  Input,
  Notice,
  Select,
  Submit,
} from "@/components/ui";
import { HIGH_RISK } from "@/lib/engine/guard";
import { type Candidate, findShortage, MAX_QUORUM } from "@/lib/operations/approvals";
import type { Host } from "@/lib/platform/db";

interface PolicyFormProps {
  host: Host;
  people: Candidate[];
  mayEdit: boolean;
}

const COUNT = { type: "number", required: true, min: 1, max: MAX_QUORUM };

export function PolicyForm({ host, people, mayEdit }: PolicyFormProps): ReactNode {
  const { id: hostId, quorum, highRiskQuorum, soloMode } = host;
  const shortage = findShortage(host, people);
  return (
    <div className="space-y-3 border-t pt-3">
      <h3 className="font-medium">Approvals</h3>
      {shortage && (
        <Notice tone="caution" title={shortage}>
          Such a request expires, unless an admin breaks the glass.
        </Notice>
      )}
      <ActionForm
        action={savePolicyAction}
        values={{ hostId }}
        done="Approvals saved."
        className="flex flex-wrap gap-3"
      >
        <fieldset disabled={!mayEdit} className="grid w-full min-w-0 gap-3 md:grid-cols-2">
          <Field
            label="Ordinary quorum"
            hint="How many different people must approve a command that waits."
          >
            <Input key={quorum} name="quorum" defaultValue={quorum} {...COUNT} />
          </Field>
          <Field label="High-risk quorum" hint={`The same, from risk ${HIGH_RISK} up.`}>
            <Input
              key={highRiskQuorum}
              name="highRiskQuorum"
              defaultValue={highRiskQuorum}
              {...COUNT}
            />
          </Field>
          <Field
            label="Solo mode"
            hint="On, whoever starts a run may also approve it, as one of the quorum. With a quorum of 1, nobody else sees the command first. Each use is recorded."
          >
            <Select key={String(soloMode)} name="soloMode" defaultValue={String(soloMode)}>
              <option value="true">On: people may approve their own</option>
              <option value="false">Off: only others may approve</option>
            </Select>
          </Field>
          <NamedPeople people={people} />
        </fieldset>
        {mayEdit && <Submit>Save approvals</Submit>}
      </ActionForm>
    </div>
  );
}

function NamedPeople({ people }: { people: Candidate[] }): ReactNode {
  return (
    <Checkboxes legend="Who may approve" hint="With nobody ticked, every approver and admin may.">
      {people.map(({ id, name, isNamed, isActive }) => (
        <Checkbox key={`${id} ${isNamed}`} name="approverIds" value={id} defaultChecked={isNamed}>
          {name}
          {!isActive && " (not an approver now)"}
        </Checkbox>
      ))}
    </Checkboxes>
  );
}
