import type { ReactNode } from "react";
import { chooseLocalModelAction } from "@/app/actions/tiers";
import { ActionForm, Field, Options, Select, Submit } from "@/components/ui";
import { WithTryButton } from "./try-button";

const WORDS = {
  planner: { label: "Planner", blank: "OLLAMA_MODEL, or what suits the machine" },
  verify: { label: "Verifier", blank: "The planner's model" },
};

interface LocalModelFormProps {
  tier: keyof typeof WORDS;
  chosen: string | null;
  installed: string[];
  mayEdit: boolean;
}

export function LocalModelForm(props: LocalModelFormProps): ReactNode {
  const { tier, chosen, installed, mayEdit } = props;
  const { label, blank } = WORDS[tier];
  return (
    <WithTryButton tier={tier} mayTry={mayEdit}>
      <ActionForm
        action={chooseLocalModelAction}
        values={{ tier }}
        done="Saved."
        className="flex flex-wrap items-end gap-3 p-4"
      >
        <Field label={label} className="grow basis-64">
          <Select key={chosen} name="model" defaultValue={chosen ?? ""} disabled={!mayEdit}>
            <option value="">{blank}</option>
            <Options of={installed} />
            {chosen && !installed.includes(chosen) && (
              <option value={chosen}>{chosen}, which is missing</option>
            )}
          </Select>
        </Field>
        {mayEdit && <Submit variant="primary">Save {label.toLowerCase()}</Submit>}
      </ActionForm>
    </WithTryButton>
  );
}
