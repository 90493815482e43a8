import * as vscode from 'vscode';
import type { RunSetup } from '../../engine/api';
import type { ConsentQuestion } from '../../protocol/views';
import type { Project } from '../../system/project';
import { describeCommand, type Recipe } from '../../system/recipe';
import type { Capture, Rerun } from '../inbox/capture';
import { loadEngine } from '../load-engine';
import { findPython } from '../recipes/interpreter';
import { readTerminalEnvironment } from '../recipes/terminal-environment';
import { readSetting } from '../settings';
import { uriOf } from '../workspace';
import { hashOf, type Consent, type Consents } from './consents';

export interface RunPlanServices {
  readonly consents: Consents;
  readonly isTerminalBusy: (terminal: vscode.Terminal) => boolean;
}

export type AskConsent = (
  question: ConsentQuestion,
) => Promise<{ answer: Consent['answer'] | 'runInTerminal'; command: string }>;

export type AskAgain = 'never' | 'ifDeclined' | 'always';

/** What each terminal last listed. It is read only on request, since that types into the terminal. */
const terminalEnvironments = new WeakMap<vscode.Terminal, Recipe['env']>();

const untrusted = 'This workspace is not trusted, so nothing was run. Trust it, then verify again.';
const declined = 'You chose not to run the command, so the patch was not tried.';

/** Decides what one review may run: the captured recipe, as the user has edited and approved it. */
export class RunPlan {
  private rerun: Rerun | undefined;
  /** The answer in force, with the recipe and suite that it was given for. */
  private agreed: { readonly consent: Consent; readonly offered: Recipe; readonly suite: string } | undefined;

  constructor(
    private readonly capture: Capture,
    private readonly root: string,
    private readonly services: RunPlanServices,
  ) {}

  /** The command line that may run. */
  get command(): string | null {
    const recipe = this.recipe();
    return recipe && describeCommand(recipe.command);
  }

  /** A cell's code is in no file, so no command could run its patch. */
  get canSetCommand(): boolean {
    return !this.capture.cells && vscode.workspace.isTrusted;
  }

  get canUseTerminal(): boolean {
    const { terminal, source } = this.capture;
    const isOpen = terminal?.shellIntegration !== undefined && terminal.exitStatus === undefined;
    const isBlind = source === 'terminal' && Boolean(this.rerun?.recipe && this.rerun.caveat);
    return isOpen && isBlind && vscode.workspace.isTrusted;
  }

  get isDeclined(): boolean {
    return this.agreed?.consent.answer === 'skip';
  }

  /** Asks if this recipe has no answer yet, or as `askAgain` says. */
  async settle(ask: AskConsent, askAgain: AskAgain = 'never'): Promise<void> {
    this.rerun = vscode.workspace.isTrusted ? await this.capture.rerun() : { recipe: null, reason: untrusted };
    if (!this.canSetCommand) return;
    const suite = readSetting('testCommand', uriOf(this.root, ''));
    const captured = this.rerun.recipe;
    const offered = captured ?? { command: { kind: 'shell', line: '' }, cwd: this.capture.cwd ?? this.root, env: {} };
    // A command that the user typed for this review stands, even where nothing was captured.
    const { agreed } = this;
    const stands = agreed && hashOf(agreed.offered, agreed.suite) === hashOf(offered, suite);
    const current = stands && (captured || agreed.consent.command) ? agreed.consent : undefined;
    let inTerminal = false;
    let consent = current ?? (captured ? this.services.consents.find(captured, suite) : undefined);
    const isOpen = !consent || (askAgain === 'ifDeclined' && consent.answer === 'skip');
    if (askAgain === 'always' || (captured && isOpen)) {
      const { answer, command } = await ask(this.question(offered, consent?.command, suite));
      const typed = command.trim();
      inTerminal = answer === 'runInTerminal';
      consent = {
        answer: answer === 'skip' || !typed ? 'skip' : 'run',
        command: typed && typed !== describeCommand(offered.command) ? typed : undefined,
      };
      if (captured) await this.remember(captured, suite, consent);
    }
    this.agreed = consent && (captured || consent.command) ? { consent, offered, suite } : undefined;
    if (inTerminal) await this.useTerminal();
  }

  /** The user chose "Verify in this terminal". Later failures of that terminal get the same environment. */
  async useTerminal(): Promise<void> {
    const { terminal } = this.capture;
    if (!terminal || !this.canUseTerminal) return;
    terminalEnvironments.set(terminal, await readTerminalEnvironment(terminal, this.services.isTerminalBusy(terminal)));
  }

  trial(project: Project): RunSetup {
    const suite = this.agreed?.suite;
    return {
      project,
      recipe: this.recipe(),
      noRecipeReason: this.rerun && !this.rerun.recipe ? this.rerun.reason : declined,
      suite: suite ? { kind: 'shell', line: suite } : undefined,
      timeoutMs: readSetting('runTimeoutSeconds', uriOf(this.root, '')) * 1000,
    };
  }

  /** What a new test would run with. Undefined where nothing may run. */
  async testEnvironment(): Promise<Pick<Recipe, 'env' | 'interpreter'> | undefined> {
    if (!this.canSetCommand) return undefined;
    const recipe = this.recipe();
    if (recipe) return { env: recipe.env, interpreter: recipe.interpreter };
    const { failure, cwd = this.root, env = {}, terminal } = this.capture;
    const listed = terminal && terminalEnvironments.get(terminal);
    if (listed) return { env: listed };
    return { env, interpreter: failure.language === 'javascript' ? undefined : await findPython(failure, cwd) };
  }

  private recipe(): Recipe | null {
    if (!this.agreed || this.agreed.consent.answer === 'skip') return null;
    const { offered, consent } = this.agreed;
    const shell = offered.command.kind === 'shell' ? offered.command.shell : undefined;
    const command = consent.command ? { kind: 'shell' as const, line: consent.command, shell } : offered.command;
    const { terminal, source } = this.capture;
    const env = terminal && source === 'terminal' ? terminalEnvironments.get(terminal) : undefined;
    // The terminal's PATH says which interpreter ran, better than any guess.
    return { ...offered, command, ...(env && { env, interpreter: undefined }) };
  }

  private async remember(recipe: Recipe, suite: string, consent: Consent): Promise<void> {
    const redactor = await (await loadEngine()).createRedactor({ root: this.root, env: process.env });
    // A typed command that holds a secret is not stored, so the question comes again next time.
    if (consent.command && redactor.redact(consent.command) !== consent.command) return;
    await this.services.consents.remember(recipe, suite, consent);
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
