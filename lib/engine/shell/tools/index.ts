import type { Tool } from "../context";
import { ARCHIVES } from "./archives";
import { BACKUPS } from "./backups";
import { CLOUDS } from "./clouds/providers";
import { CONTAINERS } from "./containers/docker";
import { COPYING } from "./copying";
import { DAEMONS } from "./daemons";
import { DATABASES } from "./databases";
import { DISKS } from "./disks";
import { EDITORS } from "./editors";
import { FILES } from "./files";
import { FIND } from "./find";
import { FIREWALLS } from "./firewalls";
import { FORGES } from "./forges";
import { JOURNAL } from "./journal";
import { GIT } from "./git/git";
import { HELM } from "./kubernetes/helm";
import { KUBERNETES } from "./kubernetes/kubectl";
import { NETWORK } from "./network";
import { PACKAGES } from "./packages";
import { PLATFORMS } from "./platforms";
import { PROCESSES } from "./processes";
import { PROVISIONING } from "./provisioning";
import { REMOTE } from "./remote";
import { SERVERS } from "./servers";
import { SERVICES } from "./services";
import { SHELLS } from "./shells";
import { runSpec, type Spec } from "./spec";
import { SYSTEM } from "./system";
import { TEXT } from "./text";
import { TRANSFERS } from "./transfers";
import { USERS } from "./users";
import { VIEWERS } from "./viewers";
import { VOLUMES } from "./volumes";
import { WRAPPERS } from "./wrappers";
import { XARGS } from "./xargs";

const FAMILIES = [
  ARCHIVES,
  BACKUPS,
  CLOUDS,
  CONTAINERS,
  COPYING,
  DAEMONS,
  DATABASES,
  DISKS,
  EDITORS,
  FILES,
  FIND,
  FIREWALLS,
  FORGES,
  JOURNAL,
  GIT,
  HELM,
  KUBERNETES,
  NETWORK,
  PACKAGES,
  PLATFORMS,
  PROCESSES,
  PROVISIONING,
  REMOTE,
  SERVERS,
  SERVICES,
  SHELLS,
  SYSTEM,
  TEXT,
  TRANSFERS,
  USERS,
  VIEWERS,
  VOLUMES,
  WRAPPERS,
  XARGS,
];

/** Every program that Belay knows, by name. Any other is unknown. */
export const TOOLS = new Map<string, Tool>();
for (const family of FAMILIES) {
  for (const names in family) {
    const description = family[names] as Spec | Tool;
    const tool: Tool =
      typeof description === "function" ? description : (call) => runSpec(description, call);
    names.match(/\S+/g)?.forEach((name) => TOOLS.set(name, tool));
  }
}
