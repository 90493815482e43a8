import type { RunSetup } from '../../engine/api';
import type { ConsentQuestion } from '../../protocol/views';
import type { Project } from '../../system/project';
import { describeCommand, type Recipe } from '../../system/recipe';
import type { Capture, Rerun } from '../inbox/capture';
import { hashOf, type Consent, type Consents } from './consents';
import type { ReviewHost } from './host';
import type { Subject } from './subject';

export type AskConsent = (
  question: ConsentQuestion,
) => Promise<{ answer: Consent['answer'] | 'runInTerminal'; command: string }>;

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

  constructor(
    { capture, root }: Subject,
    private readonly host: Pick<ReviewHost, 'runs' | 'engine'>,
    private readonly consents: Consents,
  ) {
    this.capture = capture;
    this.root = root;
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
    return !this.capture.cells && this.host.runs.isTrusted();
  }

  get canUseTerminal(): boolean {
    const { runs } = this.host;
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
    const { runs } = this.host;
    this.rerun = runs.isTrusted() ? await this.capture.rerun() : { recipe: null, reason: untrusted };
    if (!this.canSetCommand) return;
    const suite = runs.suite();
    const captured = this.rerun.recipe;
    const offered = captured ?? { command: { kind: 'shell', line: '' }, cwd: this.capture.cwd ?? this.root, env: {} };
    const known = this.knownAnswer(offered, suite);
    const isOpen = !known || (askAgain === 'ifDeclined' && known.answer === 'skip');
    const reply =
      askAgain === 'always' || (captured && isOpen) ? await ask(this.question(offered, known?.command, suite)) : null;
    const consent = reply ? consentFrom(reply, offered) : known;
    if (reply && captured) await this.remember(captured, suite, consentFrom(reply, offered));
    this.agreed = consent && (captured || consent.command) ? { consent, offered, suite } : undefined;
    if (reply?.answer === 'runInTerminal') await this.useTerminal();
  }

  /** The user chose "Verify in this terminal". */
  async useTerminal(): Promise<void> {
    if (this.canUseTerminal) await this.host.runs.terminal?.readEnvironment();
  }

  trial(project: Project): RunSetup {
    const suite = this.agreed?.suite;
    return {
      project,
      recipe: this.recipe(),
      noRecipeReason: this.rerun && !this.rerun.recipe ? this.rerun.reason : declined,
      suite: suite ? { kind: 'shell', line: suite } : undefined,
      timeoutMs: this.host.runs.timeoutMs(),
    };
  }

  /** What a new test would run with. Undefined where nothing may run. */
  async testEnvironment(): Promise<Pick<Recipe, 'env' | 'interpreter'> | undefined> {
    if (!this.canSetCommand) return undefined;
    const recipe = this.recipe();
    if (recipe) return { env: recipe.env, interpreter: recipe.interpreter };
    const { runs } = this.host;
    const { failure, cwd = this.root, env = {} } = this.capture;
    const listed = runs.terminal?.environment();
    if (listed) return { env: listed };
    return { env, interpreter: failure.language === 'javascript' ? undefined : await runs.findPython(failure, cwd) };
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
    const shell = offered.command.kind === 'shell' ? offered.command.shell : undefined;
    const command = consent.command ? { kind: 'shell' as const, line: consent.command, shell } : offered.command;
    const env = this.capture.source === 'terminal' ? this.host.runs.terminal?.environment() : undefined;
    // The terminal's PATH says which interpreter ran, better than any guess.
    return { ...offered, command, ...(env && { env, interpreter: undefined }) };
  }

  private async remember(recipe: Recipe, suite: string, consent: Consent): Promise<void> {
    const redactor = await (await this.host.engine()).createRedactor({ root: this.root, env: process.env });
    // A typed command that holds a secret is not stored, so the question comes again next time.
    if (consent.command && redactor.redact(consent.command) !== consent.command) return;
    await this.consents.remember(recipe, suite, consent);
  }

  private question(recipe: Recipe, typed: string | undefined, suite: string): ConsentQuestion {
    const facts = {
      Folder: recipe.cwd,
      Interpreter: recipe.interpreter,
      Variables: Object.keys(recipe.env).join(', '),
      'Runs first': recipe.prepare && describeCommand(recipe.prepare.command),
      Tests: suite || "The project's own, if it has any",
    };
    return {
      kind: 'consent',
      command: typed ?? describeCommand(recipe.command),
      facts: Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value] as const] : [])),
      caveat: this.rerun?.recipe
        ? (this.rerun.caveat ?? null)
        : 'Give a command that shows this failure and then ends, such as a test.',
    };
  }
}

function consentFrom({ answer, command }: Awaited<ReturnType<AskConsent>>, offered: Recipe): Consent {
  const typed = command.trim();
  return {
    answer: answer === 'skip' || !typed ? 'skip' : 'run',
    command: typed && typed !== describeCommand(offered.command) ? typed : undefined,
  };
}
