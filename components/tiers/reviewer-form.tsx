"use client";

import { type ReactNode, useState } from "react";
import { saveReviewerAction } from "@/app/actions/tiers";
import { ActionForm, Field, Input, Select, Submit, TextLink, VERBATIM } from "@/components/ui";
import type { Reviewer } from "@/lib/team/settings";
import { WithTryButton } from "./try-button";

type Provider = Reviewer["provider"];

const PROVIDERS: Record<Provider | "none", string> = {
  none: "None",
  anthropic: "Anthropic",
  openai: "OpenAI-compatible",
  ollama: "Ollama",
};

interface ReviewerFormProps {
  review: Reviewer | null;
  hasKey: boolean;
  installed: string[];
  mayEdit: boolean;
}

export function ReviewerForm({ review, hasKey, installed, mayEdit }: ReviewerFormProps): ReactNode {
  const [provider, setProvider] = useState<Provider | "none">(review?.provider ?? "none");
  const [saves, setSaves] = useState(0);
  const saved = review?.provider === provider ? review : undefined;
  return (
    <WithTryButton tier="review" mayTry={mayEdit && !!saved}>
      <ActionForm
        action={saveReviewerAction}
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
              options={PROVIDERS}
            />
          </Field>
          {provider === "ollama" && <LocalFields saved={saved} installed={installed} />}
          {(provider === "anthropic" || provider === "openai") && (
            // Made anew after a save, so that the key leaves the screen.
            <HostedFields
              key={`${provider} ${saves} ${saved?.model} ${saved?.baseUrl}`}
              {...{ provider, saved, hasKey: hasKey && !!saved }}
            />
          )}
        </fieldset>
        {mayEdit && <Submit variant="primary">Save review</Submit>}
      </ActionForm>
    </WithTryButton>
  );
}

function LocalFields({ saved, installed }: { saved?: Reviewer; installed: string[] }): ReactNode {
  return (
    <>
      <Field label="Model">
        <Select name="model" required defaultValue={saved?.model} options={installed} />
      </Field>
      <WindowField saved={saved} />
    </>
  );
}

function HostedFields(props: { provider: Provider; saved?: Reviewer; hasKey: boolean }): ReactNode {
  const { provider, saved, hasKey } = props;
  const isAnthropic = provider === "anthropic";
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
      <WindowField saved={saved} />
      <p className="text-muted md:col-span-2">
        The task, the command, the names of its files and all of the host&apos;s rules go to this
        provider, with secrets masked. The model needs a{" "}
        <TextLink href="/settings/budget">price</TextLink>.
      </p>
    </>
  );
}

function WindowField({ saved }: { saved?: Reviewer }): ReactNode {
  return (
    <Field label="Window, in tokens" hint="If the rules do not fit it, nothing is sent.">
      <Input
        name="window"
        type="number"
        placeholder="To suit the provider"
        defaultValue={saved?.window ?? ""}
      />
    </Field>
  );
}
