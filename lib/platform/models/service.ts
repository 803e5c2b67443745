import { BelayError } from "@/lib/base";
import { withoutLogin } from "./address";
import { unlessAborted } from "./call";
import { createModelOpener, type InstalledModel } from "./chat-model";
import {
  canonical,
  type Choice,
  chooseModel,
  findInstalled,
  isWeak,
  machineBehind,
} from "./choice";
import { Embedders } from "./embedder";
import { installModel } from "./install/install-model";
import { installOllama } from "./install/install-ollama";
import { describeOffer } from "./install/offer";
import { createLister } from "./installed";
import { locateServer, requireSupported } from "./locate";
import { askVersion, type Server, startServer, stillAnswers } from "./server";
import { createSetup, type InstallJob, type Setup, type SetupOptions } from "./setup";
import { explainSetup, SetupError } from "./setup-error";
import { createStatusFeed } from "./status-feed";
import type {
  HostedPlanner,
  ListedModel,
  ModelOptions,
  ModelService,
  ModelStatus,
  OpenModel,
} from "./types";

const USUAL_WINDOW = 8192;
/** A weak model runs on a slow machine, where reading is the cost, and gains nothing from more. */
const WEAK_WINDOW = 1536;

export function createModelService(options: SetupOptions & { enabled: boolean }): ModelService {
  return new OllamaService(createSetup(options), options.enabled);
}

class OllamaService implements ModelService {
  private readonly feed;
  private readonly life = new AbortController();
  private readonly openModel = createModelOpener(this.life.signal);
  private readonly listChatModels = createLister(this.life.signal);
  private readonly embedders;
  private preferred: string | null = null;
  /** While it is set, Ollama is still looked for, but nothing that it lacks is a problem. */
  private hosted?: HostedPlanner;
  private server?: Server;
  private model?: InstalledModel;
  private looking?: Promise<ModelStatus>;
  private installing?: Promise<ModelStatus>;
  /** Shown in place of the offer, so that looking again does not hide why an install failed. */
  private failedInstall?: ModelStatus;

  constructor(
    private readonly setup: Setup,
    enabled: boolean,
  ) {
    this.feed = createStatusFeed({ state: enabled ? "starting" : "off" });
    this.embedders = new Embedders(setup.env, this.life.signal);
    if (!enabled) this.life.abort();
  }

  status = (): ModelStatus => this.feed.get();

  onChange: ModelService["onChange"] = (listener) => this.feed.subscribe(listener);

  refresh = async (): Promise<ModelStatus> => {
    if (this.life.signal.aborted || this.installing) return this.status();
    this.looking ??= this.look()
      .then((status) => this.publish(status))
      .finally(() => (this.looking = undefined));
    return this.looking;
  };

  install = async (): Promise<ModelStatus> => {
    this.installing ??= this.installWhatIsMissing().finally(() => (this.installing = undefined));
    return this.installing;
  };

  open = async (options: ModelOptions, signal?: AbortSignal): Promise<OpenModel> => {
    let status = await unlessAborted(this.installing ?? this.refresh(), signal);
    // Someone may have said yes in the meantime.
    while (this.installing) status = await unlessAborted(this.installing, signal);
    if (status.state !== "ready") throw new BelayError("unavailable", whyNotReady(status));
    const model =
      options.name === undefined
        ? this.model && { ...this.model, weak: status.weak }
        : { url: await this.address(), ...(await this.find(options.name)) };
    if (!model) {
      const message = `This needs a model in Ollama, and the planner, ${status.model}, is hosted.`;
      throw new BelayError("unavailable", message);
    }
    const needsLittle = model.weak && !options.capable?.includes(model.digest);
    const window = options.window ?? (needsLittle ? WEAK_WINDOW : USUAL_WINDOW);
    return this.openModel(model, { ...options, window }, signal);
  };

  address = async (): Promise<string> => {
    if (!this.server) await this.refresh();
    if (this.server) return this.server.url;
    const why =
      this.status().state === "off" ? "was started with --no-model" : "has found no Ollama";
    throw new BelayError("unavailable", `Belay ${why}. See Settings, or run \`belay doctor\`.`);
  };

  list = async (): Promise<ListedModel[]> => {
    const models = this.server ? await this.listChatModels(this.server.url) : [];
    return models.map((it) => ({ name: it.name, digest: it.digest, weak: isWeak(it) }));
  };

  find = async (name: string): Promise<ListedModel> => {
    const found = (await this.list()).find((it) => canonical(it.name) === canonical(name));
    if (found) return found;
    throw new BelayError(
      "unavailable",
      `Ollama has no local chat model named ${name}. Pull it, or choose another in Settings.`,
    );
  };

  prefer: ModelService["prefer"] = (planner) => {
    const isHosted = planner !== null && typeof planner === "object";
    this.preferred = isHosted ? null : planner;
    this.hosted = isHosted ? planner : undefined;
    if (!isHosted) return;
    this.model = undefined;
    this.publish(this.status());
  };

  embedder: ModelService["embedder"] = async (options) => {
    if (this.status().state !== "ready" || !this.server) return undefined;
    return this.embedders.open(this.model ?? { url: this.server.url }, options);
  };

  stop = async (): Promise<void> => {
    this.life.abort();
    this.feed.set({ state: "off" });
    await Promise.all([this.looking, this.installing]);
    await this.server?.process?.stop();
  };

  private publish(status: ModelStatus): ModelStatus {
    if (!this.life.signal.aborted) this.feed.set(this.hosted ? hostedStatus(this.hosted) : status);
    return this.status();
  }

  private choice(): Choice {
    const choice = chooseModel(this.setup.env, machineBehind(this.server?.url, this.setup.env));
    return this.preferred === null ? choice : { ...choice, accepted: [this.preferred] };
  }

  private async look(): Promise<ModelStatus> {
    try {
      const server = await this.connect();
      const choice = this.choice();
      const found = server && (await findInstalled(server.url, choice, this.life.signal));
      if (!found && (await this.giveWay())) return await this.look();
      if (!found && this.preferred !== null) {
        throw new SetupError(
          `The model ${this.preferred}, which was chosen in Settings, is not installed.`,
          "Pull it again, or choose another.",
        );
      }
      if (!server || !found) {
        const problem = `${server ? `The model ${choice.wanted.id}` : "Ollama"} is not installed.`;
        const offer = describeOffer(choice, server === undefined);
        return this.failedInstall ?? { state: "needs_consent", problem, offer };
      }
      this.failedInstall = undefined;
      if (!this.hosted) this.model = { url: server.url, name: found.name, digest: found.digest };
      const url = withoutLogin(server.url);
      const ollamaVersion = server.version;
      return { state: "ready", model: found.name, url, ollamaVersion, weak: isWeak(found) };
    } catch (error) {
      return { state: "failed", ...explainSetup(error), canInstall: false };
    }
  }

  /** Keeps the Ollama that Belay started for as long as it answers. */
  private async connect(): Promise<Server | undefined> {
    const { signal } = this.life;
    if (!this.server?.process || !(await stillAnswers(this.server, signal))) {
      await this.server?.process?.stop();
      this.server = undefined;
      this.server = await locateServer(this.setup, signal);
    }
    if (this.server) requireSupported(this.server);
    return this.server;
  }

  /** Stops the Ollama that Belay started, if the usual one has come up since. Says whether it did. */
  private async giveWay(): Promise<boolean> {
    const process = this.server?.process;
    if (!process) return false;
    const url = this.setup.addresses.defaultOllama;
    if (!(await askVersion(url, this.life.signal).catch(() => undefined))) return false;
    this.server = undefined;
    await process.stop();
    return true;
  }

  private async installWhatIsMissing(): Promise<ModelStatus> {
    await this.looking;
    if (this.life.signal.aborted) return this.status();
    this.failedInstall = undefined;
    const before = await this.look();
    if (before.state !== "needs_consent") return this.publish(before);

    const job: InstallJob = {
      ...this.setup,
      signal: this.life.signal,
      report: (progress) => void this.publish({ state: "installing", ...progress }),
    };
    try {
      this.server ??= await startServer(await installOllama(job), job, job.signal);
      requireSupported(this.server);
      const choice = this.choice();
      const found = await findInstalled(this.server.url, choice, job.signal);
      if (!found) await installModel(choice, this.server, job);
      return this.publish(await this.look());
    } catch (error) {
      this.failedInstall = { state: "failed", ...explainSetup(error), canInstall: true };
      return this.publish(this.failedInstall);
    }
  }
}

function hostedStatus({ model, baseUrl }: HostedPlanner): ModelStatus {
  return { state: "ready", model, url: baseUrl, weak: false };
}

function whyNotReady(status: ModelStatus): string {
  if (status.state === "failed") return `${status.problem} ${status.remedy}`;
  if (status.state === "needs_consent") {
    return `${status.problem} Agree to the download in the dashboard, or start Belay with --yes.`;
  }
  return "Planning is off, because Belay is stopping or was started with --no-model. Start it again without that flag.";
}
