import type { RunSetup } from '../../engine/api';
import { redactorFor } from '../../engine/api/report';
import type { ViewMessage } from '../../protocol/messages';
import type { ConsentQuestion } from '../../protocol/views';
import type { Project } from '../../system/project';
import { describeCommand, type Recipe } from '../../system/recipe';
import { recordedSecrets } from '../capture/recorded-secrets';
import type { Capture, Rerun } from '../inbox/capture';
import { hashOf, type Consent, type Consents } from './consents';
import type { RunContext } from './host';
import { ServerPlan } from './server-plan';
import type { ReviewSubject } from './subject';

type ConsentAnswer = Omit<Extract<ViewMessage, { kind: 'answerConsent' }>, 'kind' | 'reviewId'>;

export type AskConsent = (question: ConsentQuestion) => Promise<ConsentAnswer>;

export type AskAgain = 'never' | 'ifDeclined' | 'always';

const untrusted = 'This workspace is not trusted, so nothing was run. Trust it, then verify again.';
const declined = 'You chose not to run the command, so the patch was not tried.';

/** Decides what one review may run: the captured recipe, as the user has edited and approved it. */
export class RunPlan {
  private rerun: Rerun | undefined;
  /** The answer in force, with the recipe and suite that it was given for. */
  private agreed: { readonly consent: Consent; readonly offered: Recipe; readonly suite: string } | undefined;

  private readonly capture: Capture;
  private readonly root: string;
  private readonly server: ServerPlan;

  constructor(
    { capture, root }: ReviewSubject,
    private readonly runs: RunContext,
    private readonly consents: Consents,
  ) {
    this.capture = capture;
    this.root = root;
    this.server = new ServerPlan(capture, runs);
  }

  /** The command line that may run. */
  get command(): string | null {
    const recipe = this.recipe();
    return recipe && describeCommand(recipe.command);
  }

  /** What a record keeps: the agreed recipe, else the captured one. Keeping it gives no permission to run it. */
  get recipeToSave(): Recipe | null {
    return this.recipe() ?? this.rerun?.recipe ?? null;
  }

  get commandToSave(): string | null {
    return this.recipeToSave && describeCommand(this.recipeToSave.command);
  }

  /** A cell's code is in no file, so no command could run its patch. */
  get canSetCommand(): boolean {
    return !this.capture.cells && this.runs.isTrusted();
  }

  get canVerifyInTerminal(): boolean {
    const { runs } = this;
    const isBlind = this.capture.source === 'terminal' && Boolean(this.rerun?.recipe && this.rerun.caveat);
    return isBlind && runs.isTrusted() && Boolean(runs.terminal?.isOpen());
  }

  get isDeclined(): boolean {
    return this.agreed?.consent.answer === 'skip';
  }

  /** The command line that the user has said not to run. */
  get declinedCommand(): string | null {
    if (!this.agreed || !this.isDeclined) return null;
    return this.agreed.consent.command ?? describeCommand(this.agreed.offered.command);
  }

  /** Asks if this recipe has no answer yet, or as `askAgain` says. */
  async settle(ask: AskConsent, askAgain: AskAgain = 'never'): Promise<void> {
    let { rerun, offered } = await this.refresh();
    if (!this.canSetCommand) return;
    const suite = this.runs.suite();
    const known = this.knownAnswer(offered, suite);
    let reply: ConsentAnswer | undefined;
    for (let isOpen = askAgain === 'always' || this.isOpen(rerun, known, askAgain); isOpen;) {
      reply = await ask(this.question(rerun, offered, reply?.command ?? known?.command, suite));
      if (reply.answer === 'restart') await this.server.restart(withLine(offered, consentFrom(reply, offered).command));
      ({ rerun, offered } = await this.refresh());
      isOpen = reply.answer !== 'skip' && !(await this.isWhole(reply, offered));
    }
    const consent = reply ? consentFrom(reply, offered, rerun) : known;
    if (reply && consent && rerun.recipe) await this.remember(rerun.recipe, suite, consent);
    this.agreed = consent && (rerun.recipe || consent.command) ? { consent, offered, suite } : undefined;
    if (reply?.answer === 'runInTerminal') await this.useTerminal();
  }

  /** The user chose "Use this terminal's environment". */
  async useTerminal(): Promise<void> {
    if (this.canVerifyInTerminal) await this.runs.terminal?.readEnvironment();
  }

  runSetup(project: Project): RunSetup {
    const suite = this.agreed?.suite;
    return {
      project,
      recipe: this.recipe(),
      noRecipeReason: this.rerun && !this.rerun.recipe ? this.rerun.reason : declined,
      suite: suite ? { kind: 'shell', line: suite } : undefined,
      timeoutMs: this.runs.timeoutMs(),
    };
  }

  /** What a new test would run with. Undefined where nothing may run. */
  async testEnvironment(): Promise<Pick<Recipe, 'env' | 'interpreter'> | undefined> {
    if (!this.canSetCommand) return undefined;
    const recipe = this.recipe();
    if (recipe) return { env: recipe.env, interpreter: recipe.interpreter };
    const { runs } = this;
    const { failure, cwd = this.root, env = {} } = this.capture;
    const listed = runs.terminal?.environment();
    if (listed) return { env: listed };
    return { env, interpreter: failure.language === 'javascript' ? undefined : await runs.findPython(failure, cwd) };
  }

  private async refresh(): Promise<{ rerun: Rerun; offered: Recipe }> {
    const rerun: Rerun = this.runs.isTrusted() ? await this.server.rerun() : { recipe: null, reason: untrusted };
    this.rerun = rerun;
    const blank: Recipe = { command: { kind: 'shell', line: '' }, cwd: this.capture.cwd ?? this.root, env: {} };
    return { rerun, offered: rerun.recipe ?? blank };
  }

  private isOpen(rerun: Rerun, known: Consent | undefined, askAgain: AskAgain): boolean {
    if (!rerun.recipe || !known) return rerun.recipe !== null;
    return known.answer === 'skip' ? askAgain === 'ifDeclined' : !known.endsByItself && this.server.lacksRequest(rerun);
  }

  /** Whether the reply leaves nothing to ask: a server needs a request. */
  private async isWhole(
    { answer, afterwards = 'nothing', request = '' }: ConsentAnswer,
    offered: Recipe,
  ): Promise<boolean> {
    return answer !== 'restart' && this.server.take(afterwards, request, offered);
  }

  private knownAnswer(offered: Recipe, suite: string): Consent | undefined {
    const { agreed } = this;
    const isCaptured = Boolean(this.rerun?.recipe);
    // A command that the user typed for this review stands, even where nothing was captured.
    const stands = agreed && hashOf(agreed.offered, agreed.suite) === hashOf(offered, suite);
    if (stands && (isCaptured || agreed.consent.command)) return agreed.consent;
    return isCaptured ? this.consents.find(offered, suite) : undefined;
  }

  private recipe(): Recipe | null {
    if (!this.agreed || this.agreed.consent.answer === 'skip') return null;
    const { offered, consent } = this.agreed;
    const replay = consent.endsByItself ? undefined : this.server.replayFor(offered);
    const env = this.capture.source === 'terminal' ? this.runs.terminal?.environment() : undefined;
    // The terminal's PATH says which interpreter ran, better than any guess.
    return { ...withLine(offered, consent.command), replay, ...(env && { env, interpreter: undefined }) };
  }

  private async remember(recipe: Recipe, suite: string, consent: Consent): Promise<void> {
    const redactor = await redactorFor({ root: this.root, env: recipe.env, recipe }, recordedSecrets());
    // A typed command that holds a secret is not stored, so the question comes again next time.
    if (consent.command && redactor.redact(consent.command) !== consent.command) return;
    await this.consents.remember(recipe, suite, consent);
  }

  private question(rerun: Rerun, recipe: Recipe, typed: string | undefined, suite: string): ConsentQuestion {
    const facts = {
      Folder: recipe.cwd,
      Interpreter: recipe.interpreter,
      'Environment variables':
        Object.keys(recipe.env).length > 30 ? 'Same as in the terminal' : Object.keys(recipe.env).join(', '),
      'Runs first': recipe.prepare && describeCommand(recipe.prepare.command),
      Tests: suite || "The project's tests, if any are found",
    };
    return {
      kind: 'consent',
      command: typed ?? describeCommand(recipe.command),
      facts: Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value] as const] : [])),
      caveat: rerun.recipe
        ? (rerun.caveat ?? null)
        : 'Give a command that shows this failure, such as a test, or one that starts your server.',
      server: this.server.question(rerun, recipe),
    };
  }
}

function withLine(recipe: Recipe, line: string | undefined): Recipe {
  const shell = recipe.command.kind === 'shell' ? recipe.command.shell : undefined;
  return line ? { ...recipe, command: { kind: 'shell', line, shell } } : recipe;
}

function consentFrom({ answer, command, afterwards }: ConsentAnswer, offered: Recipe, rerun?: Rerun): Consent {
  const seemsServer = Boolean(offered.replay ?? rerun?.missingRequest) || rerun?.recipe === null;
  const typed = command.trim();
  return {
    answer: answer === 'skip' || !typed ? 'skip' : 'run',
    command: typed && typed !== describeCommand(offered.command) ? typed : undefined,
    ...(seemsServer && afterwards === 'nothing' && { endsByItself: true }),
  };
}
