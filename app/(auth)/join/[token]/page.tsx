import type { Metadata } from "next";
import type { ReactNode } from "react";
import { redeemLinkAction, redeemSignInLinkAction } from "@/app/actions/session";
import { ActionForm, Field, Input, PageHeader, Submit, TextLink } from "@/components/ui";
import { getContext } from "@/lib/platform/context";
import { findLink, PASSWORD_LENGTH } from "@/lib/team/auth";

export const metadata: Metadata = { title: "Your account" };

const TITLES = {
  setup: "Create the first admin",
  invite: "Join Belay",
  reset: "Set a new password",
};

type Props = { params: Promise<{ token: string }> };

export default async function JoinPage({ params }: Props): Promise<ReactNode> {
  const { token } = await params;
  const link = await findLink(getContext().db, token);
  if (!link) {
    const lead = (
      <>
        Ask for a new one, or <TextLink href="/sign-in">sign in</TextLink>.
      </>
    );
    return <PageHeader title="This link was used or has expired" lead={lead} />;
  }

  const { kind, role, email } = link;
  if (kind === "sign_in") {
    // A button, so that a chat program that previews the link does not use it up.
    return (
      <ActionForm action={redeemSignInLinkAction} values={{ token }} className="grid gap-3">
        <PageHeader
          title={`Sign in as ${email}`}
          lead="This sign-in lasts an hour, and is recorded in the audit log."
        />
        <Submit variant="primary">Sign in</Submit>
      </ActionForm>
    );
  }
  return (
    <>
      <PageHeader title={TITLES[kind]} lead={kind === "invite" && `You are invited as ${role}.`} />
      <ActionForm action={redeemLinkAction} values={{ token }} className="grid gap-3">
        {kind !== "reset" && (
          <Field label="Name" hint="It is shown beside your decisions.">
            <Input name="name" autoComplete="name" required autoFocus />
          </Field>
        )}
        <Field label="Email">
          <Input
            name="email"
            type="email"
            autoComplete="username"
            required
            defaultValue={email ?? ""}
            readOnly={email !== null}
          />
        </Field>
        <Field label="Password" hint={`At least ${PASSWORD_LENGTH.min} characters.`}>
          <Input name="password" type="password" autoComplete="new-password" required />
        </Field>
        <Submit variant="primary">{kind === "reset" ? "Set password" : "Create account"}</Submit>
      </ActionForm>
    </>
  );
}
