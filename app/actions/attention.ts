"use server";

import { redirect } from "next/navigation";
import { act } from "@/app/_lib/act";
import { measurementHref } from "@/components/attention/links";
import type { ActionResult } from "@/components/ui/action-form";
import {
  addProbe,
  adoptZones,
  cancelMeasurement,
  estimateMeasurement,
  removeProbe,
  saveAttentionSettings,
  startMeasurement,
} from "@/lib/insight/attention";

export async function estimateMeasurementAction(form: FormData): Promise<ActionResult> {
  return act(form, async (...call) =>
    redirect(measurementHref(await estimateMeasurement(...call))),
  );
}

export async function startMeasurementAction(form: FormData): Promise<ActionResult> {
  return act(form, startMeasurement);
}

export async function cancelMeasurementAction(form: FormData): Promise<ActionResult> {
  return act(form, cancelMeasurement);
}

export async function addProbeAction(form: FormData): Promise<ActionResult> {
  return act(form, addProbe);
}

export async function removeProbeAction(form: FormData): Promise<ActionResult> {
  return act(form, removeProbe);
}

export async function adoptZonesAction(form: FormData): Promise<ActionResult> {
  return act(form, adoptZones);
}

export async function saveAttentionSettingsAction(form: FormData): Promise<ActionResult> {
  return act(form, saveAttentionSettings);
}
