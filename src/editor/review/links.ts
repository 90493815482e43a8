import { statSync } from 'node:fs';
import path from 'node:path';
import { findMentions } from '../../protocol/mentions';
import { pathWithin } from '../../system/project';

const mostSpellings = 2000;
/** Diffs and recorded sources are code, whose words are no places. */
const unread = new Set(['hunks', 'variables', 'draft', 'progress']);

/**
 * The project's files that a review's view names. The panel asks for one by its number, so whatever a log or a
 * model says, only a file of the project can be opened.
 */
export class Links {
  /** It only grows, so a number keeps its meaning. */
  spellings: readonly string[] = [];
  private readonly paths: string[] = [];
  private readonly tried = new Set<string>();

  /** `folders` are where relative paths may start. `cells` are files that are not on disk. */
  constructor(
    private readonly root: string,
    private readonly folders: readonly string[],
    private readonly cells?: ReadonlyMap<string, unknown>,
  ) {}

  pathOf(file: number): string | undefined {
    return this.paths[file];
  }

  /** Takes in every `path` of a part of the view, and every place that its texts mention. */
  learn(value: unknown, key = ''): void {
    if (unread.has(key)) return;
    if (typeof value === 'string') {
      if (key === 'path') this.add(value);
      else for (const { file } of findMentions(value)) this.add(file);
    } else if (typeof value === 'object' && value !== null) {
      for (const [name, part] of Object.entries(value)) this.learn(part, name);
    }
  }

  /** Call once files have been made. */
  lookAgain(): void {
    const missing = [...this.tried].filter((spelling) => !this.spellings.includes(spelling));
    for (const spelling of missing) {
      this.tried.delete(spelling);
      this.add(spelling);
    }
  }

  private add(spelling: string): void {
    if (this.tried.has(spelling) || this.tried.size >= mostSpellings) return;
    this.tried.add(spelling);
    const plain = spelling.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, '');
    for (const folder of [this.root, ...this.folders]) {
      const file = path.resolve(folder, plain);
      const projectPath = pathWithin(this.root, file);
      if (!projectPath || !(this.cells?.has(file) || isFile(file))) continue;
      this.spellings = [...this.spellings, spelling];
      this.paths.push(projectPath);
      return;
    }
  }
}

function isFile(file: string): boolean {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
