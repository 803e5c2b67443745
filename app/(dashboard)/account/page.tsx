import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { PasskeySection, PasswordForm } from "@/components/people/account";
import { Notice, PageHeader, Section } from "@/components/ui";
import { listPasskeys, whyNoPasskeys } from "@/lib/team/auth";

export const metadata: Metadata = { title: "Account" };

type Props = { searchParams: Promise<object> };

export default async function AccountPage({ searchParams }: Props): Promise<ReactNode> {
  const { ctx, actor, mayAct } = await requireCaller();
  const { email, ssoUntil } = await ctx.db.user.findUniqueOrThrow({ where: { id: actor.id } });
  const hasPassword = ctx.auth.hasPasswords && !(ssoUntil && ctx.auth.provider);
  return (
    <>
      <PageHeader title="Account" lead={`${actor.name}, ${email}, with the ${actor.role} role.`} />
      {"changed" in (await searchParams) && (
        <Notice tone="good" title="Your password is changed, and your other sign-ins have ended" />
      )}
      <Section
        title="Password"
        lead={!hasPassword && "You use single sign-on, so Belay needs no password from you."}
      >
        {hasPassword && <PasswordForm email={email} />}
      </Section>
      {mayAct && (
        <PasskeySection
          actor={actor}
          passkeys={await listPasskeys(ctx.db, actor.id)}
          whyNot={whyNoPasskeys(ctx.config)}
        />
      )}
    </>
  );
}
