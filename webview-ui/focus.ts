import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';

/** Scrolls an element into sight when it appears, and again when `news` changes. False leaves it where it is. */
export function useInSight<Element extends HTMLElement>(news: string | boolean = true): RefObject<Element | null> {
  const element = useRef<Element>(null);
  useEffect(() => {
    if (news) element.current?.scrollIntoView({ block: 'nearest' });
  }, [news]);
  return element;
}

/** Moves the focus to what `selector` finds within an element, each time that it changes. Null moves nothing. */
export function useFocus<Element extends HTMLElement>(selector: string | null): RefObject<Element | null> {
  const element = useRef<Element>(null);
  useLayoutEffect(() => {
    if (selector) element.current?.querySelector<HTMLElement>(selector)?.focus();
  }, [selector]);
  return element;
}

/**
 * When the focused control leaves the page, as a pressed button often does, the focus goes to the last element marked
 * `data-landing`. That is never a button, so a second Enter cannot accept or run anything.
 */
export function keepFocusInside(root: HTMLElement): void {
  let focused: EventTarget | null = null;
  root.addEventListener('focusin', ({ target }) => (focused = target));
  new MutationObserver(() => {
    const isLost = focused instanceof Node && !focused.isConnected && document.activeElement === document.body;
    if (!isLost || !document.hasFocus()) return;
    [...root.querySelectorAll<HTMLElement>('[data-landing]')].at(-1)?.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}

/** Up, Down, Home and End move between the `selector` elements of a list. */
export function moveWithArrows(event: KeyboardEvent, selector: string): void {
  const items = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(selector)];
  const row = (event.target as HTMLElement).closest('li');
  const at = items.findIndex((item) => row?.contains(item));
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items[to]?.focus();
}
