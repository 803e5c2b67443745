import { sha256 } from "@/lib/base";
import type { Call, Status } from "../context";
import { actsAt, type Destination, destination, nameOrNull } from "../places";
import { ofKind, saidOf } from "../effects";
import { find } from "../files/locate";
import { HOLE, isKnown } from "../holes";
import { valuesOf } from "./choices";

const MAX_SETTINGS_BYTES = 2_000_000;

/** Where a tool's changes land, which its settings decide unless the command says. */
interface Setting {
  /** As it follows "In": "AWS profile". */
  kind: string;
  /** The arguments of a call that chooses another one. */
  switches?: RegExp;
  /** Its name, if there is one to show, and whatever else decides where it is. */
  find(call: Call): Promise<[name: string | undefined, ...more: (string | undefined)[]]>;
  /** What environments know it by. Without this it is a cloud's profile of that name. */
  places?(name: string | undefined, call: Call): Destination[] | Promise<Destination[]>;
}

/** Names the destination in the actions that `follow` reports, and binds an approval to it. */
export async function within(
  setting: Setting,
  call: Call,
  follow: () => Promise<Status | undefined>,
): Promise<Status | undefined> {
  const { effects, inputs } = call.trace;
  const before = effects.length;
  const status = await follow();
  const own = effects.slice(before);
  const matters = own.some(({ kind }) => kind === "act" || kind === "unknown" || kind === "secret");
  if (!matters && !call.trace.needsDestinations) return status;

  const [name, ...more] = await setting.find(call);
  const bound = JSON.stringify([setting.kind, name, ...more]);
  inputs.set(bound, "");
  // After a switch, what the settings say now does not hold for the rest of the command.
  const switched = `${setting.kind} switched`;
  if (setting.switches?.test(call.args.join(" "))) inputs.set(switched, "");
  const known = inputs.has(switched) ? HOLE : name;
  actsAt(call, ...((await setting.places?.(known, call)) ?? [destination("profile", known)]));
  if (!known || !isKnown(known)) return status;
  for (const action of ofKind(own, "act"))
    Object.assign(action, saidOf(`In ${setting.kind} ${known}`, action));
  return status;
}

/** `chosen` is what the call's own options say. */
export function dockerContext(chosen?: string): Setting {
  return {
    kind: "Docker context",
    switches: /\bcontext (use|update)\b/,
    places(name = "default") {
      if (/^(default$|unix:)/.test(name)) return [];
      const host = /^\w+:\/\/([^:/]*)/.exec(name)?.[1];
      return [host === undefined ? destination("context", name) : destination("host", host)];
    },
    async find(call) {
      const folder = variable(call, "DOCKER_CONFIG") ?? inHome(call, ".docker");
      const config = await settings(call, `${folder}/config.json`);
      const saved = /"currentContext"\s*:\s*"([^"]+)"/.exec(config ?? "")?.[1];
      const context = variable(call, "DOCKER_CONTEXT");
      const name = chosen ?? variable(call, "DOCKER_HOST") ?? context ?? saved;
      if (name === undefined) return [undefined];
      const id = sha256(name);
      const endpoint = await settings(call, `${folder}/contexts/meta/${id}/meta.json`);
      return [name.replace(/\/\/.*@/s, "//"), name, context, endpoint];
    },
  };
}

export const AWS_PROFILE: Setting = {
  kind: "AWS profile",
  places(name = "default", call) {
    // Keys in the environment outrank any profile that the call itself does not name.
    const isByKey = variable(call, "AWS_ACCESS_KEY_ID") && !option(call, /^--profile$/);
    const region = option(call, /^--region$/) ?? variable(call, "AWS_REGION", "AWS_DEFAULT_REGION");
    return [{ ...destination("profile", isByKey ? undefined : name), part: nameOrNull(region) }];
  },
  find: async (call) => [
    option(call, /^--profile$/) ?? variable(call, "AWS_PROFILE", "AWS_DEFAULT_PROFILE"),
    variable(call, "AWS_DEFAULT_PROFILE"),
    variable(call, "AWS_REGION", "AWS_DEFAULT_REGION"),
    await settings(call, variable(call, "AWS_CONFIG_FILE") ?? inHome(call, ".aws/config")),
  ],
};

export const GOOGLE_PROJECT: Setting = {
  kind: "Google Cloud project",
  switches: /\bconfig (set|unset|configurations (activate|create))\b/,
  async find(call) {
    const folder = variable(call, "CLOUDSDK_CONFIG") ?? inHome(call, ".config/gcloud");
    const active =
      option(call, /^--configuration$/) ??
      variable(call, "CLOUDSDK_ACTIVE_CONFIG_NAME") ??
      (await settings(call, `${folder}/active_config`));
    const config = await settings(call, `${folder}/configurations/config_${active ?? "default"}`);
    const saved = /^project\s*=\s*(\S+)/m.exec(config ?? "")?.[1];
    return [
      option(call, /^--project$/) ?? variable(call, "CLOUDSDK_CORE_PROJECT") ?? saved,
      config,
    ];
  },
};

export const AZURE_SUBSCRIPTION: Setting = {
  kind: "Azure subscription",
  switches: /\baccount set\b|^login\b/,
  async find(call) {
    const chosen = option(call, /^--subscription$/);
    if (chosen) return [chosen];
    const folder = variable(call, "AZURE_CONFIG_DIR") ?? inHome(call, ".azure");
    const { name, id } = defaultSubscription(await settings(call, `${folder}/azureProfile.json`));
    return [typeof name === "string" ? name : undefined, String(id)];
  },
};

export const TERRAFORM_WORKSPACE: Setting = {
  kind: "workspace",
  switches: /\bworkspace (select|new)\b/,
  places: async (name = "default", call) => [
    destination("folder", (await find(call, ".", true))?.path),
    ...(name === "default" ? [] : [destination("workspace", name)]),
  ],
  async find(call) {
    const folder = variable(call, "TF_DATA_DIR") ?? ".terraform";
    return [
      variable(call, "TF_WORKSPACE") ?? (await settings(call, `${folder}/environment`)),
      // Despite its name, this file says where the state is kept.
      await settings(call, `${folder}/terraform.tfstate`),
    ];
  },
};

function defaultSubscription(profile: string = "{}"): { name?: unknown; id?: unknown } {
  try {
    const { subscriptions } = JSON.parse(profile) as {
      subscriptions: { name?: unknown; id?: unknown; isDefault?: unknown }[];
    };
    return subscriptions.find((it) => it.isDefault === true) ?? {};
  } catch {
    return {};
  }
}

function option(call: Call, name: RegExp): string | undefined {
  return valuesOf(call.args, name).at(-1);
}

function variable(call: Call, ...names: string[]): string | undefined {
  return names.map((name) => call.scope.get(name)?.[0]).find(Boolean);
}

function inHome(call: Call, path: string): string {
  return `${variable(call, "HOME") ?? HOLE}/${path}`;
}

/** These files may hold credentials, so only a name from them is ever shown. */
async function settings(call: Call, word: string): Promise<string | undefined> {
  const place = await find(call, word, true);
  if (place?.node?.type !== "file" || call.disk.overlay.touches(place.path)) return undefined;
  return (await call.disk.facts.readText(place.path, MAX_SETTINGS_BYTES))?.trim();
}
