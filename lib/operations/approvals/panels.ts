// A request needs a quorum from each of its panels: the host's approvers, and every named group.
// One person's yes counts on each panel that they sit on.

export interface Panel {
  /** How many more of its people must approve. */
  missing: number;
  /** The ids of those who may, and have not yet. */
  awaited: string[];
}

export function toPanel(quorum: number, people: string[], voted: string[]): Panel {
  const awaited = people.filter((id) => !voted.includes(id));
  return { missing: Math.max(0, quorum - (people.length - awaited.length)), awaited };
}

/** How many more people it takes, if those who sit on the most panels approve first. */
export function countMissing(panels: Panel[]): number {
  const short = panels.filter(({ missing, awaited }) => missing > 0 && awaited.length > 0);
  // Whoever joins an empty panel may well sit on the others too.
  const least = Math.max(0, ...panels.map(({ missing }) => missing));
  const seats = (id: string): number => short.filter(({ awaited }) => awaited.includes(id)).length;
  const [next] = short.flatMap(({ awaited }) => awaited).sort((a, b) => seats(b) - seats(a));
  if (next === undefined) return least;
  const after = short.map(({ missing, awaited }) => ({
    missing: missing - Number(awaited.includes(next)),
    awaited: awaited.filter((id) => id !== next),
  }));
  return Math.max(least, 1 + countMissing(after));
}

/** Whose yes would help. Outside the groups, that is only where their votes leave the host short. */
export function findHelpful(host: Panel, groups: Panel[]): string[] {
  const short = groups.filter(({ missing }) => missing > 0);
  const fillsHost = ({ missing, awaited }: Panel): boolean =>
    missing >= host.missing && awaited.every((id) => host.awaited.includes(id));
  const needsOthers = groups.length === 0 || (host.missing > 0 && !short.some(fillsHost));
  return [...short, ...(needsOthers ? [host] : [])].flatMap(({ awaited }) => awaited);
}
