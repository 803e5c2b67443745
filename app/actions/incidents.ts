"use server";

import { formAction, thenOpen } from "@/app/_lib/act";
import {
  acknowledgeEmergency,
  acknowledgeIncident,
  addNote,
  askAnalyst,
  changeIncident,
  changeSession,
  openIncident,
  reopenIncident,
  resolveIncident,
  workOnIncident,
} from "@/lib/operations/incidents";

export const openIncidentAction = formAction(thenOpen("/incidents", openIncident));
export const acknowledgeIncidentAction = formAction(acknowledgeIncident);
export const resolveIncidentAction = formAction(resolveIncident);
export const reopenIncidentAction = formAction(reopenIncident);
export const changeIncidentAction = formAction(changeIncident);
export const changeSessionAction = formAction(changeSession);
export const addNoteAction = formAction(addNote);
export const askAnalystAction = formAction(askAnalyst);
export const workOnIncidentAction = formAction(thenOpen("/runs", workOnIncident));
export const acknowledgeEmergencyAction = formAction(acknowledgeEmergency);
