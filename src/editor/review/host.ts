import type { Budget, Engine, Ports } from '../../engine/api';
import type { Failure } from '../../failures';
import type { Recording } from '../../failures/recording';
import type { FileChange, Patch } from '../../patch/patch';
import type { Project } from '../../system/project';
import type { Recipe } from '../../system/recipe';
import type { TerminalServers } from '../entry/servers';

// All that a review needs from the editor. `editor-host.ts` fills it in, and nothing else here imports `vscode`.

export type FileEvent =
  | { readonly kind: 'typed'; readonly file: string; readonly text: string }
  | { readonly kind: 'disk'; readonly file: string };

export interface ProjectFiles {
  /** The project as the user sees it now, with unsaved text. */
  snapshot(): Project;
  unsaved(): readonly string[];
  watch(listener: (event: FileEvent) => void): { dispose(): void };
  /** Applies and saves. Gives the patch as applied; `moved` says that it had to be merged. */
  apply(patch: Patch): Promise<{ patch: Patch; moved: boolean }>;
}

export interface RunContext {
  isTrusted(): boolean;
  /** The user's test command, or empty text. */
  suite(): string;
  timeoutMs(): number;
  findPython(failure: Failure, cwd: string): Promise<string | undefined>;
  readonly servers?: Pick<TerminalServers, 'serving' | 'restart'>;
  /** The terminal that the failure came from. */
  readonly terminal?: {
    isOpen(): boolean;
    /** Types a command into it, so it is called only on request. */
    readEnvironment(): Promise<void>;
    /** What it last listed. */
    environment(): Recipe['env'] | undefined;
  };
  ports(): Pick<Ports, 'pausedProgram' | 'debugpy'>;
}

export type ModelPorts = Pick<Ports, 'model' | 'expert' | 'prices' | 'pack' | 'unusedPack'> & {
  readonly secrets: readonly string[];
  readonly budget?: Partial<Budget>;
};

export interface Models {
  /** Whether a model may be there, as far as the settings tell. */
  readonly isConnected: boolean;
  /** How long a model may stay silent. */
  readonly patienceMs: number;
  open(): Promise<ModelPorts>;
}

/** What is shown outside the panel. */
export interface Display {
  line(file: string, line: number): Promise<void>;
  diff(change: FileChange): Promise<void>;
  text(name: string, text: string): Promise<void>;
  markdown(text: string): Promise<void>;
  inlineValues(recording: Recording): void;
  recording(recording: Recording): Promise<unknown>;
  search(query: string): Promise<void>;
  saveProfile(file: string): Promise<void>;
}

export interface ReviewHost {
  readonly engine: Engine;
  readonly files: ProjectFiles;
  readonly runs: RunContext;
  readonly models: Models;
  readonly display: Display;
  dispose(): void;
}
