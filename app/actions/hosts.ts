"use server";

import { redirect } from "next/navigation";
import { formAction, thenOpen } from "@/app/_lib/act";
import {
  addLocalHost,
  addSshHost,
  changeHost,
  forgetFormerNames,
  importSshHosts,
  renameHost,
  retireHost,
} from "@/lib/policy/hosts";

const LIST = "/settings/hosts";

export const addHostAction = formAction(
  thenOpen(LIST, async (...call) => (await addLocalHost(...call)).id),
);
export const addSshHostAction = formAction(
  thenOpen(LIST, async (...call) => (await addSshHost(...call)).id),
);
export const importHostsAction = formAction(
  (...call) => importSshHosts(...call).then(() => redirect(LIST)),
  "aliases",
);
export const changeHostAction = formAction(changeHost);
export const renameHostAction = formAction(renameHost);
export const forgetNamesAction = formAction(forgetFormerNames);
export const retireHostAction = formAction(retireHost);
