// The `channels` section. Secrets come beside the file, by the names that it gives them.
import { BelayError, parseInput } from "@/lib/base";
import { seal, unseal } from "@/lib/engine/secrets";
import { type Channel, recordEvent } from "@/lib/platform/db";
import { channelInput, createChannel, dropChannel } from "@/lib/team/notifications";
import { writeValue } from "@/lib/team/settings";
import type { ChannelEntry } from "./schema";
import { at, type Work } from "./work";

type Secrets = Map<string, string>;

const SIGNING_SECRET = /^whsec_[A-Za-z\d+/]{32,}={0,2}$/;
const MAKE_ONE = 'echo "whsec_$(openssl rand -base64 32)"';

export async function applyChannels(
  work: Work,
  entries: ChannelEntry[],
  secrets: Secrets,
): Promise<void> {
  const { tx, by } = work;
  const stored = await tx.channel.findMany();
  for (const channel of stored.filter(({ name }) => !entries.some((it) => it.name === name))) {
    await dropChannel(tx, by, channel);
    work.removals.push(`Remove the channel ${channel.name}`);
  }
  for (const [index, entry] of entries.entries()) {
    const before = stored.find(({ name }) => name === entry.name);
    await at(work.mistakes, ["channels", index], () => applyChannel(work, entry, secrets, before));
  }
  const names = entries.map((it) => [it.name, { url: it.url_env, secret: it.secret_env }]);
  await writeValue(tx, "secretNames", Object.fromEntries(names));
}

/** A variable that is not set leaves the stored secret, so a channel that exists needs none. */
async function applyChannel(
  work: Work,
  entry: ChannelEntry,
  secrets: Secrets,
  stored?: Channel,
): Promise<void> {
  const { ctx, tx, by } = work;
  const { name, kind, url_env: urlName, secret_env: secretName } = entry;
  if (stored && stored.kind !== kind)
    throw invalid(`${name} is of the kind ${stored.kind}, which cannot change.`);
  if ((kind === "webhook") !== (secretName !== undefined))
    throw invalid("A webhook needs a secret_env, and a Slack channel takes none.");

  function sealed(
    variable: string,
    check: (given: string) => string,
    before?: string | null,
  ): string {
    const given = secrets.get(variable)?.trim();
    if (!given && before) return before;
    if (!given) throw invalid(`The channel ${name} is new, so ${variable} must be set.`);
    const value = check(given);
    return before && holds(before, value, ctx.config.secret)
      ? before
      : seal(value, ctx.config.secret);
  }
  const sealedUrl = sealed(
    urlName,
    (it) => parseInput(channelInput.shape.url, it),
    stored?.sealedUrl,
  );
  const sealedSecret = secretName
    ? sealed(secretName, checkSigningSecret, stored?.sealedSecret)
    : null;

  if (!stored) {
    await createChannel(tx, by, { name, kind, sealedUrl, sealedSecret });
    work.changes.push(`Add the channel ${name}`);
  } else if (sealedUrl !== stored.sealedUrl || sealedSecret !== stored.sealedSecret) {
    await tx.channel.update({ where: { name }, data: { sealedUrl, sealedSecret } });
    await recordEvent(tx, {
      type: "channel.changed",
      data: { channelId: stored.id, name, kind },
      by,
    });
    work.changes.push(
      `Change the ${sealedUrl === stored.sealedUrl ? "secret" : "URL"} of the channel ${name}`,
    );
  }
}

function checkSigningSecret(given: string): string {
  if (SIGNING_SECRET.test(given)) return given;
  throw invalid(
    `A signing secret is whsec_ and at least 24 bytes in base64. This makes one: ${MAKE_ONE}`,
  );
}

/** After a lost key, nothing that was sealed can be read, and it is sealed anew. */
function holds(sealedValue: string, value: string, key: string): boolean {
  try {
    return unseal(sealedValue, key) === value;
  } catch {
    return false;
  }
}

function invalid(message: string): BelayError {
  return new BelayError("invalid", message);
}
