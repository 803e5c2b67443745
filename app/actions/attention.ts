"use server";

import { redirect } from "next/navigation";
import { formAction } from "@/app/_lib/act";
import { measurementHref } from "@/components/attention/links";
import {
  addProbe,
  adoptZones,
  cancelMeasurement,
  estimateMeasurement,
  removeProbe,
  saveAttentionSettings,
  startMeasurement,
} from "@/lib/insight/attention";

export const estimateMeasurementAction = formAction(async (...call) =>
  redirect(measurementHref(await estimateMeasurement(...call))),
);
export const startMeasurementAction = formAction(startMeasurement);
export const cancelMeasurementAction = formAction(cancelMeasurement);
export const addProbeAction = formAction(addProbe);
export const removeProbeAction = formAction(removeProbe);
export const adoptZonesAction = formAction(adoptZones);
export const saveAttentionSettingsAction = formAction(saveAttentionSettings);
