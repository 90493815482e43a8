import { TracefixError } from '../system/errors';
import type { Adapter, ModelCall, Fetch, Traits } from './adapter';
import { aboutExpert, type Endpoint, where } from './endpoint';
import { exchange } from './exchange';
import { explainRejection, lacking, missingModel, nameModels, quoteServer } from './explain';
import type { Model, ModelReply, ModelRequest } from './model';
import { contextRange, type ProviderSettings } from './names';
import { readReply } from './read-reply';
import { Rejection } from './rejection';
import { signRawTurn, withOwnRawTurns } from './raw-turn';
import { withRetries } from './retry';

const lookUpMs = 30_000;

/** The Model port over any adapter. It remembers the model's name, its traits and the options that were rejected. */
export class ServedModel implements Model {
  private name: string | undefined;
  private known: Traits | undefined;
  private hasAnswered = false;
  private readonly rejectedOptions = new Set<string>();

  constructor(
    private readonly adapter: Adapter,
    private readonly settings: Pick<ProviderSettings, 'model' | 'contextTokens'>,
    private readonly reword: (error: unknown) => unknown = (error) => error,
  ) {
    const { model, contextTokens = contextRange.least } = settings;
    if (!Number.isInteger(contextTokens) || contextTokens < contextRange.least) {
      const message = `The context size must be a whole number of at least ${contextRange.least} tokens.`;
      throw new TracefixError('config-context', message, 'Give a larger one, or none for what the server reports.');
    }
    this.name = model?.trim() || undefined;
  }

  /** The same model, whose errors name the expert's settings. */
  asExpert(): ServedModel {
    return new ServedModel(this.adapter, this.settings, aboutExpert);
  }

  get label(): string {
    const { endpoint } = this.adapter;
    return this.name ? `${endpoint.provider}: ${quoteServer(endpoint, this.name)}` : endpoint.provider;
  }

  /** Unless the user named one, it is known only after the first look-up. */
  get modelName(): string | undefined {
    return this.name;
  }

  get endpoint(): Endpoint {
    return this.adapter.endpoint;
  }

  async contextTokens(signal: AbortSignal): Promise<number> {
    return (await this.traits(signal)).contextTokens;
  }

  async parameterCount(signal: AbortSignal): Promise<number | undefined> {
    return (await this.traits(signal)).parameterCount;
  }

  traits(signal: AbortSignal): Promise<Traits> {
    return this.explained(this.findTraits(signal), signal);
  }

  complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    return this.explained(this.ask(request, signal), signal);
  }

  /** The server's models, sorted. */
  models(signal: AbortSignal): Promise<string[]> {
    return this.explained(this.list(signal), signal);
  }

  private async list(signal: AbortSignal): Promise<string[]> {
    return (await this.lookUp(signal, (fetch) => this.adapter.listModels(fetch))).sort();
  }

  private lookUp<T>(signal: AbortSignal, work: (fetch: Fetch) => Promise<T>): Promise<T> {
    const waitMs = Math.min(this.endpoint.stallMs ?? lookUpMs, lookUpMs);
    return withRetries(signal, () => exchange(this.endpoint, waitMs, signal, ({ fetch }) => work(fetch)));
  }

  private async findTraits(signal: AbortSignal): Promise<Traits> {
    if (this.known) return this.known;
    const model = await this.chooseName(signal);
    const told = await this.lookUp(signal, (fetch) => this.adapter.traits(model, fetch));
    const { contextTokens } = this.settings;
    return (this.known = contextTokens ? { ...told, contextTokens, isContextAssumed: false } : told);
  }

  private async ask(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const model = await this.chooseName(signal);
    const traits = await this.findTraits(signal);
    // Ollama would drop an image in silence.
    const absent = featuresOf(request).find((feature) => traits[feature] === false);
    if (absent) throw lacking(this.label, absent);
    const allows = (option: string): boolean => !this.rejectedOptions.has(option);
    let { varied } = request;
    const attempt = async (): Promise<ModelReply> => {
      const sent = { ...request, varied, messages: withOwnRawTurns(this.label, request, allows('staleRawTurn')) };
      const call: ModelCall = { model, contextTokens: traits.contextTokens, request: sent, allows };
      try {
        const reply = await readReply(this.adapter, call, signal);
        this.hasAnswered = true;
        if (traits.isUnloaded) this.known = undefined;
        return reply.rawTurn === undefined
          ? reply
          : { ...reply, rawTurn: signRawTurn(this.label, sent, reply.rawTurn) };
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        const lacked = featuresOf(request).find((feature) => error.lacks(feature));
        if (lacked) throw lacking(this.label, lacked, quoteServer(this.endpoint, error.message));
        // At the usual temperature the model would make the same mistake again.
        if (error.kind === 'garbled') varied = true;
        const option = this.optionAtFault(error, call);
        if (!option) throw error;
        this.rejectedOptions.add(option);
        return attempt();
      }
    };
    return withRetries(signal, attempt, this.hasAnswered);
  }

  private optionAtFault(rejection: Rejection, { allows, request }: ModelCall): string | undefined {
    if (rejection.kind !== 'other') return undefined;
    const named = Object.entries(this.adapter.options).find(
      ([option, words]) => allows(option) && words.test(rejection.words),
    );
    // A server that calls the request invalid, and doesn't say why, most often lacks schemas.
    const isInvalid = rejection.status === 400 || rejection.status === 422;
    return named?.[0] ?? (isInvalid && request.schema && allows('schema') ? 'schema' : undefined);
  }

  private async chooseName(signal: AbortSignal): Promise<string> {
    if (this.name) return this.name;
    const { endpoint } = this;
    const models = await this.list(signal);
    if (models[0] && models.length === 1) return (this.name = models[0]);
    if (models.length > 1) {
      const message = `No model is named, and ${endpoint.url} has several: ${nameModels(endpoint, models)}.`;
      throw new TracefixError('config-model', message, `Choose one with ${where.model}.`);
    }
    if (endpoint.provider === 'azure') {
      throw new TracefixError('config-model', 'No model is named.', `Give your deployment's name with ${where.model}.`);
    }
    const nextStep =
      endpoint.provider === 'ollama'
        ? 'Download one, for example with "ollama pull qwen2.5-coder".'
        : `Load one on the server, or name one with ${where.model}.`;
    throw new TracefixError('config-model', `No model is named, and ${endpoint.url} lists none.`, nextStep);
  }

  /** The one way out for an error: a server's rejection becomes a cause and a next step. */
  private async explained<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
    try {
      return await work;
    } catch (error) {
      const fault = error instanceof Rejection ? await this.explain(error, signal) : error;
      signal.throwIfAborted();
      throw this.reword(fault);
    }
  }

  private async explain(rejection: Rejection, signal: AbortSignal): Promise<TracefixError> {
    if (rejection.kind === 'overflow' && rejection.contextTokens && this.known) {
      const contextTokens = Math.min(rejection.contextTokens, this.known.contextTokens);
      this.known = { ...this.known, contextTokens, isContextAssumed: false, isUnloaded: false };
    }
    if (rejection.kind !== 'model') return explainRejection(this.endpoint, rejection);
    return missingModel(this.endpoint, this.name ?? '', await this.list(signal).catch(() => []));
  }
}

function featuresOf({ tools, messages }: ModelRequest): ('tools' | 'vision')[] {
  const hasImages = messages.some(({ images }) => images?.length);
  return [...(hasImages ? ['vision' as const] : []), ...(tools?.length ? ['tools' as const] : [])];
}
