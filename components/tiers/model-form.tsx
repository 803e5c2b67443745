"use client";

import { type ReactNode, useState } from "react";
import { saveTierModelAction } from "@/app/actions/tiers";
import {
  ActionForm,
  Field,
  Input,
  Notice,
  Options,
  Select,
  Submit,
  TextLink,
  VERBATIM,
} from "@/components/ui";
import type { TierView } from "@/lib/agents/tiers";
import type { TierModel, TierName } from "@/lib/team/settings";
import { WithTryButton } from "./try-button";

type Provider = TierModel["provider"] | "none";

const PROVIDERS = { ollama: "Ollama", anthropic: "Anthropic", openai: "OpenAI-compatible" };

/** `none` is what the tier does without a provider of its own. Plan always has one. */
const WORDS: Record<TierName, { save: string; none?: string; sent: string }> = {
  planner: {
    save: "Save planner",
    sent: "Tasks, rules, commands, their output and an incident's evidence",
  },
  verify: {
    save: "Save verifier",
    none: "The same as Plan",
    sent: "The command, the names of its files, the host's state and the rules that bear on it",
  },
  review: {
    save: "Save review",
    none: "None",
    sent: "The task, the command, the names of its files and all of the host's rules",
  },
};

interface ModelFormProps extends TierView {
  installed: string[];
  mayEdit: boolean;
}

interface FieldsProps {
  tier: TierName;
  /** The stored choice, while its provider is the one that the form shows. */
  saved?: TierModel;
}

/** Chooses the provider and the model of any tier. */
export function ModelForm(props: ModelFormProps): ReactNode {
  const { tier, chosen, hasKey, lacksPrice, installed, mayEdit } = props;
  const { save, none } = WORDS[tier];
  const stored = chosen?.provider ?? (none ? "none" : "ollama");
  const [provider, setProvider] = useState<Provider>(stored);
  const [saves, setSaves] = useState(0);
  const saved = chosen?.provider === provider ? chosen : undefined;
  const hasModel = provider === stored && (tier !== "review" || chosen !== null);
  return (
    <>
      {lacksPrice && (
        <Notice tone="caution" title={`${chosen?.model} has no price, so it is not called`}>
          <TextLink href="/settings/budget">Enter its price</TextLink>, or 0 for a server of your
          own. Then test it here.
        </Notice>
      )}
      <WithTryButton tier={tier} mayTry={mayEdit && hasModel}>
        <ActionForm
          action={saveTierModelAction}
          values={{ tier }}
          done="Saved."
          onDone={() => setSaves(saves + 1)}
          className="flex flex-wrap gap-4 p-4"
        >
          <fieldset disabled={!mayEdit} className="grid w-full gap-4 md:grid-cols-2">
            <Field label="Provider">
              <Select
                name="provider"
                value={provider}
                onChange={(event) => setProvider(event.target.value as Provider)}
                options={{ ...(none && { none }), ...PROVIDERS }}
              />
            </Field>
            {provider === "ollama" && (
              <LocalFields key={saved?.model} {...{ tier, saved, installed }} />
            )}
            {(provider === "anthropic" || provider === "openai") && (
              // Made anew after a save, so that the key leaves the screen.
              <HostedFields
                key={`${provider} ${saves} ${saved?.model} ${saved?.baseUrl}`}
                {...{ tier, saved, hasKey: hasKey && !!saved }}
                isAnthropic={provider === "anthropic"}
              />
            )}
          </fieldset>
          {mayEdit && <Submit variant="primary">{save}</Submit>}
        </ActionForm>
      </WithTryButton>
    </>
  );
}

function LocalFields({ tier, saved, installed }: FieldsProps & { installed: string[] }): ReactNode {
  const hasDefault = tier === "planner";
  return (
    <>
      <Field label="Model">
        <Select name="model" required={!hasDefault} defaultValue={saved?.model}>
          {hasDefault && <option value="">OLLAMA_MODEL, or what suits the machine</option>}
          <Options of={installed} />
          {saved && !installed.includes(saved.model) && (
            <option value={saved.model}>{saved.model}, which is missing</option>
          )}
        </Select>
      </Field>
      {/* The other tiers share the window that is set under Limits. */}
      {tier === "review" && <WindowField saved={saved} />}
    </>
  );
}

function HostedFields(props: FieldsProps & { isAnthropic: boolean; hasKey: boolean }): ReactNode {
  const { tier, saved, isAnthropic, hasKey } = props;
  return (
    <>
      <Field label="Model">
        <Input
          name="model"
          required
          defaultValue={saved?.model ?? (isAnthropic ? "claude-sonnet-5-6" : "")}
          {...VERBATIM}
        />
      </Field>
      <Field label="Address">
        <Input
          name="address"
          inputMode="url"
          required={!isAnthropic}
          placeholder={isAnthropic ? "Anthropic's own" : "https://llm.example.com/v1"}
          defaultValue={saved?.baseUrl}
          {...VERBATIM}
        />
      </Field>
      <Field
        label="API key"
        hint="It is stored encrypted, and dropped if the provider or address changes."
      >
        <Input
          name="apiKey"
          type="password"
          autoComplete="new-password"
          placeholder={hasKey ? "Leave it blank to keep the stored key" : undefined}
        />
      </Field>
      <WindowField
        saved={saved}
        placeholder={isAnthropic ? undefined : "Needed, except for vLLM and llama.cpp"}
      />
      <p className="text-muted md:col-span-2">
        {WORDS[tier].sent} go to this provider, with secrets masked.
      </p>
    </>
  );
}

function WindowField(props: Pick<FieldsProps, "saved"> & { placeholder?: string }): ReactNode {
  const { saved, placeholder = "To suit the provider" } = props;
  return (
    <Field label="Window, in tokens" hint="A prompt that does not fit it is not sent.">
      <Input
        name="window"
        type="number"
        placeholder={placeholder}
        defaultValue={saved?.window ?? ""}
      />
    </Field>
  );
}
