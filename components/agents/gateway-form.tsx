import type { ReactNode } from "react";
import { saveGatewayAction } from "@/app/actions/settings";
import { ActionForm, Field, Input, Select, Submit } from "@/components/ui";
import type { GatewaySettings } from "@/lib/insight/gateway";

interface GatewayFormProps {
  settings: GatewaySettings;
  mayEdit: boolean;
}

export function GatewayForm({ settings, mayEdit }: GatewayFormProps): ReactNode {
  const { onOverflow, widestWindow } = settings;
  return (
    <ActionForm
      action={saveGatewayAction}
      done="Gateway saved."
      className="flex flex-wrap gap-3 border-t pt-3"
    >
      <fieldset disabled={!mayEdit} className="grid w-full min-w-0 gap-3 md:grid-cols-2">
        <Field
          label="When a prompt overflows"
          hint="Belay always records the text that did not fit."
        >
          <Select key={onOverflow} name="onOverflow" defaultValue={onOverflow}>
            <option value="warn">Warn, and let Ollama cut it</option>
            <option value="widen">Widen the window</option>
            <option value="refuse">Refuse it</option>
          </Select>
        </Field>
        <Field
          label="Widest window, in tokens"
          hint="Widening takes memory. A prompt that needs more than this is refused."
        >
          <Input
            key={widestWindow}
            name="widestWindow"
            type="number"
            required
            defaultValue={widestWindow}
          />
        </Field>
      </fieldset>
      {mayEdit && <Submit>Save gateway</Submit>}
    </ActionForm>
  );
}
