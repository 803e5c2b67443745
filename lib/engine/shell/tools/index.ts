import { ARCHIVES } from "./archives";
import { BACKUPS } from "./backups";
import { CLOUDS } from "./clouds/providers";
import { CONTAINERS } from "./containers/docker";
import { COPYING } from "./copying";
import { DAEMONS } from "./daemons";
import { DATABASES } from "./databases";
import { DISKS } from "./disks";
import { EDITORS } from "./editors";
import { toolsOf } from "./families";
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

/**
 * Every program that Belay knows, by name. Any other is unknown. The quick builds put a stand-in here
 * that has only `get` and `has`: see scripts/quick/lazy-tools.ts.
 */
export const TOOLS = toolsOf(FAMILIES);
