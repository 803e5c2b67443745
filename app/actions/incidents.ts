"use server";

import { redirect } from "next/navigation";
import { act } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui/action-form";
import {
  acknowledgeEmergency,
  acknowledgeIncident,
  addNote,
  askAnalyst,
  changeIncident,
  openIncident,
  reopenIncident,
  resolveIncident,
  workOnIncident,
} from "@/lib/operations/incidents";

export async function openIncidentAction(form: FormData): Promise<ActionResult> {
  return act(form, async (...call) => redirect(`/incidents/${await openIncident(...call)}`));
}

export async function acknowledgeIncidentAction(form: FormData): Promise<ActionResult> {
  return act(form, acknowledgeIncident);
}

export async function resolveIncidentAction(form: FormData): Promise<ActionResult> {
  return act(form, resolveIncident);
}

export async function reopenIncidentAction(form: FormData): Promise<ActionResult> {
  return act(form, reopenIncident);
}

export async function changeIncidentAction(form: FormData): Promise<ActionResult> {
  return act(form, changeIncident);
}

export async function addNoteAction(form: FormData): Promise<ActionResult> {
  return act(form, addNote);
}

export async function askAnalystAction(form: FormData): Promise<ActionResult> {
  return act(form, askAnalyst);
}

export async function workOnIncidentAction(form: FormData): Promise<ActionResult> {
  return act(form, async (...call) => redirect(`/runs/${await workOnIncident(...call)}`));
}

export async function acknowledgeEmergencyAction(form: FormData): Promise<ActionResult> {
  return act(form, acknowledgeEmergency);
}
