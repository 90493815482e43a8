import type { Debugger } from 'node:inspector';
import path from 'node:path';
import type { TraceMap } from '@jridgewell/trace-mapping';
import { nearestOriginal, parseSourceMap } from '../../../context/paths/map-lookup';
import { resolveFrame, type Workspace } from '../../../context/paths/resolve-frame';
import { isLibraryPath, makeFailure, type Frame } from '../../../failures';
import type { Patch } from '../../../patch/patch';
import { remember } from '../../../system/remember';
import type { Chrome } from './chrome';

/** What a dev server adds to a page. */
const injected = /\/@(vite|react-refresh|id)\b|\/__?(webpack|vite|parcel)/;

export const isOwnScript = (url: string): boolean => url !== '' && !isLibraryPath(url) && !injected.test(url);

/** The scripts that a page has run, and where in the project each of their lines was written. */
export class PageScripts {
  private readonly byId = new Map<string, Debugger.ScriptParsedEventDataType>();
  private readonly maps = new Map<string, Promise<TraceMap | undefined>>();

  constructor(
    private readonly chrome: Chrome,
    private readonly workspace: Workspace,
  ) {
    const note = (script: Debugger.ScriptParsedEventDataType): unknown => this.byId.set(script.scriptId, script);
    chrome.on('Debugger.scriptParsed', note);
    chrome.on('Debugger.scriptFailedToParse', note);
  }

  urlOf(scriptId: string): string {
    return this.byId.get(scriptId)?.url ?? '';
  }

  /** The same frame in the project's own file, by its absolute path, where that can be found. */
  async place(served: Frame): Promise<Frame> {
    if (!isOwnScript(served.file)) return { ...served, library: true };
    const map = await this.mapOf(served.file);
    const found = map && nearestOriginal(map, { line: served.line, column: (served.column ?? 1) - 1 });
    const frame = found?.source
      ? { ...served, file: found.source, line: found.line, column: found.column + 1 }
      : served;
    if (isLibraryPath(frame.file)) return { ...frame, library: true };
    const asked = { ...frame, file: frame.file.replace(/\/(\?.*)?$/, '/index.html') };
    const failure = makeFailure({ language: 'javascript', type: null, message: '', frames: [asked] });
    const [only, other] = (await resolveFrame(asked, failure, this.workspace)).places;
    return only && !other ? { ...frame, file: path.join(only.project.root, only.path) } : frame;
  }

  /** The patched files whose very text the page ran, itself or as the source of a script. */
  async used(patch: Patch | undefined): Promise<string[]> {
    if (!patch) return [];
    const texts = new Set<string | null | undefined>();
    const plain = (text: string | null | undefined): string | undefined => text?.replaceAll('\r\n', '\n').trim();
    for (const { scriptId, url } of this.byId.values()) {
      if (!isOwnScript(url)) continue;
      const asked = this.chrome.ask<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', { scriptId });
      texts.add(plain((await asked.catch(() => undefined))?.scriptSource));
      for (const source of (await this.mapOf(url))?.sourcesContent ?? []) texts.add(plain(source));
    }
    return patch.changes.filter(({ after }) => after && texts.has(plain(after))).map((change) => change.path);
  }

  private mapOf(url: string): Promise<TraceMap | undefined> {
    return remember(this.maps, url, async () => {
      const given = [...this.byId.values()].findLast(
        (script) => script.url === url && script.sourceMapURL,
      )?.sourceMapURL;
      if (given?.startsWith('data:')) return parseSourceMap(given, url);
      if (!given || !URL.canParse(given, url)) return undefined;
      const { href } = new URL(given, url);
      const text = await this.chrome.evaluate(`fetch(${JSON.stringify(href)}).then((reply) => reply.text())`);
      return typeof text === 'string' ? parseSourceMap(text, href) : undefined;
    });
  }
}
