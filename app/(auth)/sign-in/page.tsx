import type { Metadata } from "next";
import type { ReactNode } from "react";
import { signInAction } from "@/app/actions/session";
import { DestinationField } from "@/components/people/destination-field";
import { ActionForm, Field, Input, PageHeader, Submit } from "@/components/ui";
import { getContext } from "@/lib/platform/context";
import { hasAnyUser } from "@/lib/team/auth";

export const metadata: Metadata = { title: "Sign in" };

type Props = { searchParams: Promise<{ next?: string }> };

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const { next = "/" } = await searchParams;
  if (!(await hasAnyUser(getContext().db))) {
    return (
      <PageHeader
        title="Nobody has an account yet"
        lead="Open the one-time link that Belay printed in its terminal. If it is lost, start Belay again for a new one."
      />
    );
  }
  return (
    <>
      <PageHeader title="Sign in" />
      <ActionForm action={signInAction} className="grid gap-3">
        <DestinationField path={next} />
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
        <Submit variant="primary">Sign in</Submit>
      </ActionForm>
      <p className="text-xs text-muted">
        Lost your password? On the server, run <code>belay reset-password EMAIL</code>.
      </p>
    </>
  );
}
