"use client";

import { Fingerprint } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  addPasskeyAction,
  askForPasskeyAction,
  beginPasskeyAction,
  confirmPasskeyAction,
} from "@/app/actions/account";
import { refreshAction } from "@/app/actions/live";
import { type ActionResult, Button, Field, FreshForm, Input, Submit } from "@/components/ui";

/** The browser's own words for a closed prompt are a paragraph with a link. */
const NOT_GIVEN = {
  error: "The browser gave no passkey. It was cancelled, or there is none here.",
};

export function AddPasskey(): ReactNode {
  async function add(form: FormData): Promise<ActionResult> {
    const { answer: optionsJSON, error } = await beginPasskeyAction(undefined);
    if (!optionsJSON) return { error };
    const { startRegistration } = await import("@simplewebauthn/browser");
    const response = await startRegistration({ optionsJSON }).catch(() => undefined);
    return response
      ? thenRefresh(addPasskeyAction({ name: form.get("name"), response }))
      : NOT_GIVEN;
  }
  return (
    <FreshForm action={add} className="flex flex-wrap items-end gap-3">
      <Field label="Passkey name" className="grow basis-56">
        <Input name="name" required autoComplete="off" placeholder="For example: work laptop" />
      </Field>
      <Submit variant="primary">Add passkey</Submit>
    </FreshForm>
  );
}

/** No form of its own, as it stands inside that of an approval. */
export function UsePasskey(): ReactNode {
  const [result, setResult] = useState<ActionResult>();
  async function confirm(): Promise<ActionResult> {
    const { answer: optionsJSON, error } = await askForPasskeyAction(undefined);
    if (!optionsJSON) return { error };
    const { startAuthentication } = await import("@simplewebauthn/browser");
    const response = await startAuthentication({ optionsJSON }).catch(() => undefined);
    return response ? thenRefresh(confirmPasskeyAction(response)) : NOT_GIVEN;
  }
  const unreachable = (): ActionResult => ({ error: "Belay did not answer. Try again." });
  return (
    <>
      <Button onClick={() => void confirm().catch(unreachable).then(setResult)}>
        <Fingerprint /> Use my passkey
      </Button>
      {result?.error && (
        <p role="alert" className="basis-full text-bad">
          {result.error}
        </p>
      )}
    </>
  );
}

async function thenRefresh(action: Promise<ActionResult>): Promise<ActionResult> {
  const { error } = await action;
  if (!error) await refreshAction();
  return { error };
}
