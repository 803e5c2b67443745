import { formatList, formatUtc } from "@/lib/base";
import type { Wordings } from "./wording";

const LINKS: Record<string, string> = {
  setup: "the first admin's",
  reset: "a password reset",
  sign_in: "a sign-in",
};

export const PEOPLE_WORDINGS: Wordings = {
  "link.created": ({ kind, email, role }) =>
    kind === "invite"
      ? `invited ${email} as ${role}`
      : `made ${LINKS[kind] ?? "a"} link${email ? ` for ${email}` : ""}`,
  "link.revoked": ({ email }) => `revoked the link for ${email}`,
  "key.created": ({ name, role, userId, until, hosts }, { user }) => [
    `made the API key ${name}, as ${role}${userId ? `, for ${user}` : ""}`,
    [hosts && `Only for ${formatList(hosts)}.`, until && `Until ${formatUtc(new Date(until))} UTC.`]
      .filter(Boolean)
      .join(" "),
  ],
  "key.revoked": ({ name }) => `revoked the API key ${name}`,
  "user.joined": ({ role }) => `joined as ${role}`,
  "user.password_reset": () => "set a new password",
  "user.changed": ({ role, disabled }, { user }) =>
    `set ${user} to ${role}, ${disabled ? "disabled" : "enabled"}`,
  "user.signed_on": ({ role, approverGroups }) => [
    role
      ? `signed in through the provider as ${role}`
      : "lost access, as no group gives them a role",
    approverGroups.length > 0 ? `In ${formatList(approverGroups)}.` : undefined,
  ],
  "user.let_in": ({ becomesAdmin }) =>
    `signed in with a link from the server${becomesAdmin ? ", which made them an admin" : ""}`,
  "user.passkey_added": ({ name }) => `added the passkey ${name}`,
  "user.passkeys_removed": ({ names }, { user }) => [
    `removed passkeys of ${user}`,
    formatList(names),
  ],
};
