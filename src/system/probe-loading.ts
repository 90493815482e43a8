import path from 'node:path';
import { probePath } from './assets';

/** The folder that loads the probes when it comes first in PYTHONPATH. */
export const pythonProbes = probePath('python');
/** Forward slashes, because Node reads a backslash in NODE_OPTIONS as an escape. */
export const nodeProbe = probePath('node/preload.cjs').replaceAll('\\', '/');
export const nodeProbeOption = `--require ${JSON.stringify(nodeProbe)}`;
/** The one probe of the user's own run, and only where its output is a pipe. */
export const blockingOutputOption = `--require ${JSON.stringify(probePath('node/blocking-output.cjs').replaceAll('\\', '/'))}`;

/** An argument of `env` that sets one of the two variables would drop the probes, so they go in front of its value. */
export function envArgumentWithProbes(word: string): string {
  return word
    .replace(/^PYTHONPATH=/, (name) => name + pythonProbes + path.delimiter)
    .replace(/^NODE_OPTIONS=/, (name) => `${name}${nodeProbeOption} `);
}
