import { MINUTE_MS } from "@/lib/base";
import type { Tx } from "@/lib/platform/db";
import { messageIn, notify } from "@/lib/team/notifications";

/** More would hold up the requests for approval that wait behind them. */
const MOST_IN_A_MINUTE = 10;

/** Tells of an incident that alerts opened or made graver. A storm is summed up once a minute. */
export async function tellChannels(tx: Tx, incidentId: number): Promise<void> {
  const channel = await tx.channel.findFirst({ select: { id: true } });
  if (!channel) return;
  // Every channel gets every message, so one channel's deliveries stand for all.
  const lately = await tx.delivery.findMany({
    where: {
      ...{ channelId: channel.id, subjectKind: null },
      at: { gt: new Date(Date.now() - MINUTE_MS) },
    },
  });
  if (lately.filter((it) => messageIn(it).type === "incident.alerted").length < MOST_IN_A_MINUTE)
    return tellOfIncident(tx, incidentId);
  if (!lately.some((it) => messageIn(it).type === "incident.storm" && it.at > new Date()))
    await tellOfStorm(tx);
}

async function tellOfIncident(tx: Tx, incidentId: number): Promise<void> {
  const { title, severity, host } = await tx.incident.findUniqueOrThrow({
    where: { id: incidentId },
    select: { title: true, severity: true, host: { select: { name: true } } },
  });
  await notify(tx, {
    type: "incident.alerted",
    summary: title,
    details: [
      `Incident ${incidentId} · Severity: ${severity}${host ? ` · Host ${host.name}` : ""}`,
    ],
    path: `/incidents/${incidentId}`,
    data: { incidentId, severity, ...(host && { host: host.name }) },
  });
}

function tellOfStorm(tx: Tx): Promise<void> {
  return notify(
    tx,
    {
      type: "incident.storm",
      summary: "Alerts have opened more incidents than Belay announces one by one",
      details: [`It announces ${MOST_IN_A_MINUTE} a minute. The list holds them all.`],
      path: "/incidents",
      data: {},
    },
    { at: new Date(Date.now() + MINUTE_MS) },
  );
}
