import type { ReactNode } from "react";
import { changePasswordAction, removePasskeyAction } from "@/app/actions/account";
import {
  ActionButton,
  Card,
  CardList,
  Field,
  FreshForm,
  Input,
  RelativeTime,
  Section,
  Submit,
} from "@/components/ui";
import { type Actor, PASSWORD_LENGTH, type PasskeyView, proofLeftMs } from "@/lib/team/auth";
import { AddPasskey } from "./passkeys";
import { ProofStep } from "./proof-step";

export function PasswordForm({ email }: { email: string }): ReactNode {
  return (
    <Card className="p-4">
      <FreshForm action={changePasswordAction} className="grid gap-3 md:grid-cols-2">
        {/* It tells a password manager which entry to change. */}
        <input hidden readOnly autoComplete="username" value={email} />
        <Field label="Current password">
          <Input name="current" type="password" autoComplete="current-password" required />
        </Field>
        <Field label="New password" hint={`At least ${PASSWORD_LENGTH.min} characters.`}>
          <Input name="password" type="password" autoComplete="new-password" required />
        </Field>
        <div className="col-span-full">
          <Submit>Change password</Submit>
        </div>
      </FreshForm>
    </Card>
  );
}

interface PasskeySectionProps {
  actor: Actor;
  passkeys: PasskeyView[];
  whyNot?: string;
}

export function PasskeySection({ actor, passkeys, whyNot }: PasskeySectionProps): ReactNode {
  const proof = passkeys.length > 0 ? "passkey" : "sign-in";
  const lead = "An environment can ask for one before you approve a command of high risk.";
  return (
    <Section title="Passkeys" lead={whyNot ?? lead}>
      {passkeys.length > 0 && (
        <CardList label="Passkeys">
          {passkeys.map(({ id: passkeyId, name, createdAt }) => (
            <li key={passkeyId} className="flex items-center gap-3 px-4 py-2.5">
              <p className="min-w-0 grow wrap-anywhere">
                <b className="font-medium">{name}</b>{" "}
                <span className="text-xs text-muted">
                  added <RelativeTime at={createdAt} />
                </span>
              </p>
              <ActionButton action={removePasskeyAction} values={{ passkeyId }} label="Remove" />
            </li>
          ))}
        </CardList>
      )}
      {!whyNot && (
        <Card className="space-y-3 p-4">
          <ProofStep
            proof={proof}
            leftMs={proofLeftMs(actor, proof)}
            asker="A change here"
            path="/account"
          />
          <AddPasskey />
        </Card>
      )}
    </Section>
  );
}
