import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { ownPath, REFUSAL_COOKIE } from "@/app/_lib/session";
import { signInAction } from "@/app/actions/session";
import { DestinationField, SsoLink } from "@/components/people/destination-field";
import { ActionForm, Field, Input, Notice, PageHeader, Submit } from "@/components/ui";
import { getContext } from "@/lib/platform/context";
import { hasAnyUser } from "@/lib/team/auth";

export const metadata: Metadata = { title: "Sign in" };

type Props = { searchParams: Promise<Record<string, unknown>> };

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const query = await searchParams;
  const [path, isAgain] = [ownPath(query.next), "again" in query];
  const { auth, db } = getContext();
  if (!auth.provider && !(await hasAnyUser(db))) {
    return (
      <PageHeader
        title="Nobody has an account yet"
        lead="Open the one-time link that Belay printed in its terminal. If it is lost, start Belay again for a new one."
      />
    );
  }
  return (
    <>
      <PageHeader title={isAgain ? "Sign in again" : "Sign in"} />
      {"failed" in query && (
        <Notice tone="bad" title="You were not signed in">
          {(await cookies()).get(REFUSAL_COOKIE)?.value}
        </Notice>
      )}
      {auth.provider && <SsoLink path={path} isAgain={isAgain} />}
      {auth.hasPasswords && (
        <ActionForm action={signInAction} className="grid gap-3">
          <DestinationField path={path} />
          <Field label="Email">
            <Input
              name="email"
              type="email"
              autoComplete="username"
              required
              autoFocus={!auth.provider}
            />
          </Field>
          <Field label="Password">
            <Input name="password" type="password" autoComplete="current-password" required />
          </Field>
          <Submit variant={auth.provider ? "plain" : "primary"}>Sign in</Submit>
        </ActionForm>
      )}
      <p className="text-xs text-muted">
        Locked out? On the server, run{" "}
        <code className="whitespace-nowrap">
          belay {auth.provider ? "sign-in-link" : "reset-password"} EMAIL
        </code>
        .
      </p>
    </>
  );
}
