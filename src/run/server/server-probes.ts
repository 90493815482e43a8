/** These report when their process ends, which a server does not do by itself. */
export const needsEnding = (probes: readonly string[] = []): boolean =>
  probes.some((name) => name === 'calls' || name === 'spectrum');

/** The probes of a run that replays a request, given those that were asked for. */
export function serverProbes(asked: readonly string[] = []): string[] {
  return ['serve', ...(needsEnding(asked) ? ['finish'] : []), ...asked, 'raised'];
}
