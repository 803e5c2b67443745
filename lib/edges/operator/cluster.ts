// All that the operator asks of the API server. deploy/kubernetes/rbac.yaml permits this and no more.
import {
  AdmissionregistrationV1Api,
  ApiException,
  CoreV1Api,
  CustomObjectsApi,
  KubeConfig,
  type KubernetesObject,
  makeInformer,
  type V1ValidatingWebhook,
  VersionApi,
} from "@kubernetes/client-node";
import { BelayError, fieldsOf, messageOf, tryJson } from "@/lib/base";
import { unlessAborted } from "@/lib/platform/models";
import { GROUP, OWN_NAME, type Resources, VERSION } from "./resources";

type Plural = keyof Resources;

export interface Watched<Item> {
  list(): readonly Item[];
  stop(): Promise<void>;
}

export interface Cluster {
  /** The operator's own, which holds its RuleSets and Tasks. */
  namespace: string;
  list<P extends Plural>(plural: P): Promise<Resources[P][]>;
  find<P extends Plural>(plural: P, name: string): Promise<Resources[P] | undefined>;
  watch<P extends Plural | "configmaps">(
    plural: P,
    onChange: () => void,
  ): Watched<P extends Plural ? Resources[P] : never>;
  /** False if the object has changed or gone since it was read. Its watch then starts another round. */
  setStatus<P extends Plural>(
    plural: P,
    of: Resources[P],
    status: Resources[P]["status"],
  ): Promise<boolean>;
  addEvent(
    about: Resources[Plural],
    event: { type: "Normal" | "Warning"; reason: string; message: string },
  ): Promise<void>;
  readConfigMap(name: string): Promise<Record<string, string> | undefined>;
  readWebhooks(): Promise<V1ValidatingWebhook[]>;
  setWebhooks(webhooks: V1ValidatingWebhook[]): Promise<void>;
}

const ANSWER_MS = 15_000;
const WATCH_AGAIN_MS = 2000;
/** An older server drops the webhook's `matchConditions`, and would then stop everyone while Belay is down. */
const LEAST_MINOR_VERSION = 30;

/** In a pod, with its service account. Elsewhere, with the current context of the kubeconfig. */
export async function openCluster(): Promise<Cluster> {
  const config = new KubeConfig();
  config.loadFromDefault();
  const namespace = config.getContextObject(config.getCurrentContext())?.namespace;
  if (!namespace)
    throw new BelayError(
      "invalid",
      "Run the operator in a pod, or with a KUBECONFIG whose current context names its namespace.",
    );
  const core = config.makeApiClient(CoreV1Api);
  const custom = config.makeApiClient(CustomObjectsApi);
  const webhooks = config.makeApiClient(AdmissionregistrationV1Api);
  const own = { group: GROUP, version: VERSION, namespace };

  const { minor, gitVersion } = await ask(
    "its version",
    config.makeApiClient(VersionApi).getCode(),
  );
  if (parseInt(minor) < LEAST_MINOR_VERSION)
    throw new BelayError(
      "unavailable",
      `The operator needs Kubernetes 1.${LEAST_MINOR_VERSION} or later, and this is ${gitVersion}.`,
    );

  return {
    namespace,
    list: async (plural) =>
      (await ask(plural, custom.listNamespacedCustomObject({ ...own, plural }))).items,
    find: (plural, name) =>
      ask(
        `${plural}/${name}`,
        unless([404], custom.getNamespacedCustomObject({ ...own, plural, name })),
      ),

    watch(plural, onChange) {
      const [api, list] =
        plural === "configmaps"
          ? ["/api/v1", () => core.listNamespacedConfigMap({ namespace })]
          : [
              `/apis/${GROUP}/${VERSION}`,
              () => custom.listNamespacedCustomObject({ ...own, plural }),
            ];
      return keepWatching(
        makeInformer(config, `${api}/namespaces/${namespace}/${plural}`, list),
        onChange,
      ) as never;
    },

    async setStatus(plural, { metadata: { name, resourceVersion } }, status) {
      const body = [
        { op: "replace", path: "/metadata/resourceVersion", value: resourceVersion },
        { op: "add", path: "/status", value: status },
      ];
      const patching = custom.patchNamespacedCustomObjectStatus({ ...own, plural, name, body });
      return (
        (await ask(`the status of ${plural}/${name}`, unless([404, 409], patching))) !== undefined
      );
    },

    async addEvent({ apiVersion, kind, metadata: { name, uid } }, event) {
      const body = {
        ...event,
        metadata: { generateName: `${name}.` },
        involvedObject: { apiVersion, kind, namespace, name, uid },
        source: { component: OWN_NAME },
        firstTimestamp: new Date(),
        lastTimestamp: new Date(),
      };
      await ask("an event", core.createNamespacedEvent({ namespace, body }));
    },

    readConfigMap: async (name) =>
      (
        await ask(
          `configmaps/${name}`,
          unless([404], core.readNamespacedConfigMap({ namespace, name })),
        )
      )?.data,
    readWebhooks: async () =>
      (await ask("the webhook", webhooks.readValidatingWebhookConfiguration({ name: OWN_NAME })))
        .webhooks ?? [],
    async setWebhooks(value) {
      const body = [{ op: "add", path: "/webhooks", value }];
      await ask(
        "the webhook",
        webhooks.patchValidatingWebhookConfiguration({ name: OWN_NAME, body }),
      );
    },
  };
}

function keepWatching(
  informer: ReturnType<typeof makeInformer>,
  onChange: () => void,
): Watched<KubernetesObject> {
  let retry: NodeJS.Timeout | undefined;
  let isStopped = false;
  const start = (): void => void informer.start().catch(startLater);
  // The rounds report why the server cannot be reached.
  function startLater(): void {
    clearTimeout(retry);
    if (!isStopped) retry = setTimeout(start, WATCH_AGAIN_MS);
  }
  informer.on("change", onChange);
  informer.on("error", startLater);
  start();
  return {
    list: () => informer.list(),
    stop() {
      isStopped = true;
      clearTimeout(retry);
      return informer.stop();
    },
  };
}

/** The client has no time limit of its own, and its errors hold whole answers. */
async function ask<T>(about: string, answer: Promise<T>): Promise<T> {
  try {
    return await unlessAborted(answer, AbortSignal.timeout(ANSWER_MS));
  } catch (error) {
    const said = error instanceof ApiException && fieldsOf(tryJson(String(error.body))).message;
    throw new BelayError(
      "unavailable",
      `Kubernetes failed when asked about ${about}: ${said || messageOf(error)}`,
    );
  }
}

function unless<T>(codes: number[], answer: Promise<T>): Promise<T | undefined> {
  return answer.catch((error: unknown) => {
    if (error instanceof ApiException && codes.includes(error.code)) return undefined;
    throw error;
  });
}
