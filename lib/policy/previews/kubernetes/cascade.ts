// What the cluster's controllers remove along with the objects that a call deletes.
import type { Area, Inventory, Resident } from "./inventory";
import type { Found, TouchedObject } from "./objects";

/** Beyond so many, one list of all namespaces is quicker than one of each. */
const MOST_NAMESPACES = 4;
/** Their owners make and remove these as a matter of course. */
const FLEETING_IF_OWNED = /^(Pod|ReplicaSet|Job|ControllerRevision|EndpointSlice)$/;
const ALWAYS_FLEETING = /^(Endpoints|Lease)$/;
const NEVER_FLEETING = /^(PersistentVolume(Claim)?|Secret)$/;

/** `orphans` is `--cascade=orphan`, which spares what the objects own and nothing else. */
export async function findCascade(
  inventory: Inventory,
  deleted: TouchedObject[],
  orphans: boolean,
): Promise<Found<TouchedObject>> {
  const residents = new Map<string, Resident>();
  const listed = new Set<string>();
  let objects: TouchedObject[] = [];
  let error: string | undefined;
  // What is found to go can lead to another part of the cluster, as a claim does to its volume.
  for (;;) {
    const owners = orphans ? objects : [...deleted, ...objects];
    const areas = findAreas([...deleted, ...objects], owners).filter(
      (it) => !listed.has(JSON.stringify(it)),
    );
    if (areas.length === 0) return { objects, error };
    for (const area of areas) {
      listed.add(JSON.stringify(area));
      const found = await inventory(area);
      error ??= found.error;
      for (const it of found.objects) residents.set(it.uid, { ...residents.get(it.uid), ...it });
    }
    objects = followOwners(deleted, residents, orphans);
  }
}

/** Where there may be something that goes with these. */
function findAreas(going: TouchedObject[], owners: TouchedObject[]): Area[] {
  const namesOf = (kind: string): string[] =>
    going.filter((it) => it.kind === kind).map(({ name }) => name);
  const namespaces = new Set([
    ...namesOf("Namespace"),
    ...owners.flatMap(({ namespace }) => namespace ?? []),
  ]);
  // Only an object outside namespaces can own one outside them, or one in any namespace.
  const wide = owners.filter(({ namespace, kind }) => !namespace && kind !== "PersistentVolume");
  const isEverywhere =
    namespaces.size > MOST_NAMESPACES ||
    wide.some(({ kind }) => !/^(Namespace|CustomResourceDefinition)$/.test(kind));

  const areas: Area[] = namesOf("CustomResourceDefinition").map((definition) => ({ definition }));
  if (isEverywhere) areas.push("every namespace");
  else areas.push(...[...namespaces].map((namespace) => ({ namespace })));
  if (wide.length > 0) areas.push("outside namespaces");
  else if (namesOf("PersistentVolumeClaim").length > 0) areas.push("volumes");
  return areas;
}

/** The residents that go, each with the object that takes it along. */
function followOwners(
  deleted: TouchedObject[],
  residents: Map<string, Resident>,
  orphans: boolean,
): TouchedObject[] {
  const gone = new Map(deleted.map((it) => [it.uid, it]));
  const holders = new Map(deleted.map((it) => [`${it.kind} ${it.name}`, it]));
  const findOwner = ({ owners }: Resident): TouchedObject | undefined => {
    // An object stays for as long as one of its owners does.
    if (owners.some((uid) => residents.has(uid) && !gone.has(uid))) return undefined;
    return owners.map((uid) => gone.get(uid)).find((it) => it && (it.goesWith || !orphans));
  };
  const findHolder = ({ namespace, definition, claim }: Resident): TouchedObject | undefined =>
    holders.get(`Namespace ${namespace}`) ??
    holders.get(`CustomResourceDefinition ${definition}`) ??
    (claim ? gone.get(claim) : undefined);

  const taken: TouchedObject[] = [];
  for (let before = -1; before < taken.length;) {
    before = taken.length;
    for (const resident of residents.values()) {
      const cause = gone.has(resident.uid) ? null : (findOwner(resident) ?? findHolder(resident));
      if (!cause) continue;
      const { kind, namespace, name, uid } = resident;
      const object: TouchedObject = {
        ...{ kind, name, uid, ...(namespace && { namespace }) },
        change: "delete",
        goesWith: `${cause.kind} ${cause.name}`,
        isFleeting: isFleeting(resident, residents),
      };
      taken.push(object);
      gone.set(uid, object);
      holders.set(`${kind} ${name}`, object);
    }
  }
  return taken;
}

function isFleeting(resident: Resident, residents: Map<string, Resident>): boolean {
  const { kind, owners } = resident;
  if (NEVER_FLEETING.test(kind)) return false;
  const isRoutine = (it?: Resident): boolean =>
    !!it && FLEETING_IF_OWNED.test(it.kind) && it.owners.length > 0;
  // Network plugins, for one, keep an object for each pod.
  const followsRoutine = owners.some((uid) => isRoutine(residents.get(uid)));
  return ALWAYS_FLEETING.test(kind) || isRoutine(resident) || followsRoutine;
}
