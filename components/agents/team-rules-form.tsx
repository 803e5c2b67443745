import type { ReactNode } from "react";
import { saveAgentRulesAction, saveGlassAction } from "@/app/actions/settings";
import { ActionForm, CodeInput, Field, Submit } from "@/components/ui";

const FORM = "flex flex-wrap gap-3";

export function TeamRulesForm(props: { rulesFile: string; mayEdit: boolean }): ReactNode {
  const { rulesFile, mayEdit } = props;
  return (
    <ActionForm action={saveAgentRulesAction} done="Rule file saved." className={FORM}>
      <Field
        label="Rule file for the team's agents"
        hint="A file or folder on Belay's machine. Relative paths in it start at each agent's project. Every agent key can read it. Leave it blank for none."
        className="w-full"
      >
        <CodeInput key={rulesFile} name="rulesFile" defaultValue={rulesFile} disabled={!mayEdit} />
      </Field>
      {mayEdit && <Submit>Save rule file</Submit>}
    </ActionForm>
  );
}

export function GlassForm({ isOn, mayEdit }: { isOn: boolean; mayEdit: boolean }): ReactNode {
  return (
    <ActionForm action={saveGlassAction} done="Saved." className={`${FORM} border-t pt-3`}>
      <div className="w-full">
        <label className="flex items-start gap-2 font-medium">
          <input
            key={String(isOn)}
            type="checkbox"
            name="mayBreakGlass"
            defaultChecked={isOn}
            disabled={!mayEdit}
            className="mt-0.5 size-4 shrink-0 accent-accent"
          />
          The person at the keyboard may break the glass while Belay is out of reach
        </label>
        <p className="mt-1 text-xs text-muted">
          A call that needs the team can then go ahead with a reason. Every channel is told once the
          hook reconnects.
        </p>
      </div>
      {mayEdit && <Submit>Save glass setting</Submit>}
    </ActionForm>
  );
}
