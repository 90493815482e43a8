import { createContext } from 'preact';
import { useContext, useLayoutEffect, useReducer } from 'preact/hooks';
import { host } from './host';

type Remembered = string | number | boolean;

const formatVersion = 1;
const keptValues = 300;
/** The editor writes this state out on every change, so a huge paste is held only while the page lives. */
const longestStoredText = 100_000;

function load(): Map<string, Remembered> {
  const { version, values } = (host.getState() ?? {}) as { version?: unknown; values?: unknown };
  const pairs = version === formatVersion && Array.isArray(values) ? values.filter(Array.isArray) : [];
  return new Map(pairs as [string, Remembered][]);
}

const memory = load();

function remember(key: string, value: Remembered | undefined): void {
  memory.delete(key);
  if (value !== undefined) memory.set(key, value);
  for (const oldest of [...memory.keys()].slice(0, -keptValues)) memory.delete(oldest);
  const values = [...memory].filter(([, kept]) => String(kept).length <= longestStoredText);
  host.setState({ version: formatVersion, values });
}

/** The list, or one investigation: each has its own drafts, folds and scroll position. */
export const Scope = createContext('list');

/** Like `useState`, but the value outlives the component and a reload of the page. */
export function useRemembered(name: string, initial: string): [string, (value: string) => void];
export function useRemembered(name: string, initial: boolean): [boolean, (value: boolean) => void];
export function useRemembered(name: string, initial: Remembered): [Remembered, (value: never) => void] {
  const key = `${useContext(Scope)}/${name}`;
  const [, renderAgain] = useReducer<number, void>((count) => count + 1, 0);
  const stored = memory.get(key);
  const set = (value: Remembered): void => {
    remember(key, value);
    renderAgain();
  };
  return [stored !== undefined && typeof stored === typeof initial ? stored : initial, set];
}

/** Text that survives a reload, and goes when its box closes, since it may hold a secret. */
export function useDraft(name: string, initial = ''): [string, (text: string) => void] {
  const key = `${useContext(Scope)}/${name}`;
  useLayoutEffect(() => () => remember(key, undefined), [key]);
  return useRemembered(name, initial);
}

export function useRememberedScroll(scope: string): void {
  useLayoutEffect(() => {
    const key = `${scope}/scroll`;
    window.scrollTo(0, Number(memory.get(key)) || 0);
    const save = (): void => remember(key, window.scrollY);
    window.addEventListener('scrollend', save);
    return () => window.removeEventListener('scrollend', save);
  }, [scope]);
}
