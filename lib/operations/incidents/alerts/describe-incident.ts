import { maskText } from "@/lib/engine/secrets";
import type { AlertRule, Tx } from "@/lib/platform/db";
import { hasPrometheus, queryInput } from "../chart/prometheus";
import type { NewIncident } from "../lifecycle";
import type { SentAlert } from "./payload";
import { nameAlert, severityOf } from "./stored";

/** The incident that these alerts open. Their texts are already masked. */
export async function describeIncident(
  tx: Tx,
  rule: AlertRule | undefined,
  hostId: number | null,
  alerts: SentAlert[],
): Promise<NewIncident> {
  const { labels = {}, annotations = {}, generatorURL = "" } = alerts[0] ?? {};
  // Only the expression is taken from this URL. Belay never calls it.
  const expression = URL.parse(generatorURL)?.searchParams.get("g0.expr") ?? "";
  const ownQuery = async (): Promise<string | null> =>
    hostId === null && (await hasPrometheus(tx))
      ? (queryInput.safeParse(maskText(expression)).data ?? null)
      : null;
  return {
    title: nameAlert({ labels, annotations }),
    severity: severityOf(alerts),
    origin: "alert",
    hostId,
    query: rule?.query ?? (await ownQuery()),
  };
}
