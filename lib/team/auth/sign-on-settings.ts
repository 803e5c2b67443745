// How people sign in. It comes from the server's environment, so no setting on a page can lock everyone out.
import { z } from "zod";
import { BelayError, parseInput, wholeNumber } from "@/lib/base";
import type { Role } from "@/lib/platform/db";
import { ROLES } from "./roles";

type Env = Record<string, string | undefined>;

export interface SsoSettings {
  issuer: string;
  clientId: string;
  /** Left out for a public client. */
  clientSecret?: string;
  scopes: string[];
  groupsClaim: string;
  /** The provider's groups that give each role. `*` is everyone. */
  groups: Record<Role, string[]>;
  sessionHours: number;
  /** Whether an address counts as verified when the provider does not say. */
  trustsEmail: boolean;
}

export interface SignOnSettings {
  hasPasswords: boolean;
  sso?: SsoSettings;
}

export function readSignOnSettings(env: Env): SignOnSettings {
  const hasPasswords = readSwitch(env, "BELAY_PASSWORDS") ?? true;
  const issuer = read(env, "BELAY_OIDC_ISSUER");
  if (issuer) return { hasPasswords, sso: readSso(env, issuer) };
  if (hasPasswords) return { hasPasswords };
  throw invalid("BELAY_PASSWORDS is off, so BELAY_OIDC_ISSUER must name a provider.");
}

/** The highest that any of a person's groups gives. */
export function roleFor({ groups }: SsoSettings, theirs: string[]): Role | undefined {
  return ROLES.findLast((role) => groups[role].some((it) => it === "*" || theirs.includes(it)));
}

function readSso(env: Env, issuer: string): SsoSettings {
  const url = URL.parse(issuer);
  const isLoopback = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(url?.hostname ?? "");
  if (url?.protocol !== "https:" && !(url?.protocol === "http:" && isLoopback))
    throw invalid("BELAY_OIDC_ISSUER must be an address that starts with https://.");
  const clientId = read(env, "BELAY_OIDC_CLIENT_ID");
  if (!clientId) throw invalid("BELAY_OIDC_ISSUER is set, so BELAY_OIDC_CLIENT_ID must be too.");

  const listed = (name: string): string[] =>
    read(env, name)
      ?.split(/\s*,\s*/)
      .filter(Boolean) ?? [];
  const groups = {
    admin: listed("BELAY_OIDC_ADMINS"),
    approver: listed("BELAY_OIDC_APPROVERS"),
    auditor: listed("BELAY_OIDC_AUDITORS"),
    viewer: listed("BELAY_OIDC_VIEWERS"),
  };
  if (groups.admin.length === 0)
    throw invalid("BELAY_OIDC_ADMINS must name the provider's group for Belay's admins.");
  const hours = "BELAY_OIDC_SESSION_HOURS";
  return {
    issuer: issuer.replace(/\/(\.well-known\/openid-configuration)?$/, ""),
    clientId,
    clientSecret: read(env, "BELAY_OIDC_CLIENT_SECRET"),
    scopes: (read(env, "BELAY_OIDC_SCOPES") ?? "email profile groups").split(/[\s,]+/),
    groupsClaim: read(env, "BELAY_OIDC_GROUPS_CLAIM") ?? "groups",
    groups,
    sessionHours: parseInput(wholeNumber(hours, 1, 168), read(env, hours) ?? 8),
    trustsEmail: readSwitch(env, "BELAY_OIDC_TRUST_EMAIL") ?? false,
  };
}

function read(env: Env, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

function readSwitch(env: Env, name: string): boolean | undefined {
  return parseInput(z.stringbool(`${name} must be on or off.`).optional(), read(env, name));
}

function invalid(message: string): BelayError {
  return new BelayError("invalid", message);
}
