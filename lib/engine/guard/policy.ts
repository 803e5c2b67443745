import { onceEach } from "@/lib/base";
import type { Constraint } from "@/lib/engine/rules";
import type { Workspace } from "./workspace";

/** From here up, data may be lost, a system may go down or people may be locked out. */
export const HIGH_RISK = 50;

export interface Policy {
  constraints: Constraint[];
  /** What the machine is called, for an environment that names it among its hosts. */
  hostNames?: string[];
  /** What it used to be called. Restrictions on those names still hold, and permissions do not. */
  formerNames?: string[];
  /** Those that `ssh` may reach, by their names in lower case, with their own rules. */
  otherHosts?: { names: string[]; constraints: Constraint[] }[];
  isInIncident?: boolean;
  /** An `ask` may open an approval, which needs to know the `target` and the `deeds`. */
  opensApprovals?: boolean;
  /** No command may change these. */
  ruleFiles: string[];
  /** Belay's data folder, which no command may read or change, apart from what is in `fence`. */
  dataDir?: string;
  /** Denies network use, and any change that is not proven to stay inside this folder. */
  fence?: string;
  /** For an agent that runs its commands itself: where its everyday work needs no permission. */
  workspace?: Workspace;
  /** False denies running anything as another user. Left out, there is no objection. */
  sudo?: boolean;
  /** The kubeconfig context that commands run in. Denies choosing another. */
  kubeContext?: string;
}

/** The kinds of statement among the constraints. A check for any other kind can be skipped. */
export const kindsIn = onceEach(
  (constraints: Constraint[]): ReadonlySet<Constraint["kind"]> =>
    new Set(constraints.map(({ kind }) => kind)),
);
