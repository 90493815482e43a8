import path from 'node:path';
import { probePath } from './assets';
import type { Command } from './recipe';

/** The folder that loads the probes when it comes first in PYTHONPATH. */
export const pythonProbes = probePath('python');
/** Forward slashes, because Node reads a backslash in NODE_OPTIONS as an escape. */
export const nodeProbe = probePath('node/preload.cjs').replaceAll('\\', '/');
export const nodeProbeOption = `--require ${JSON.stringify(nodeProbe)}`;

/** For the user's own run. When Node crashes it drops what a full pipe has not taken, and its traceback comes last. */
export function withBlockingOutput(env: NodeJS.ProcessEnv, command: Command): NodeJS.ProcessEnv {
  return withNodeProbe('blocking-output', env, command);
}

export function withNodeProbe(name: string, env: NodeJS.ProcessEnv, command: unknown): NodeJS.ProcessEnv {
  // Under its permission model, Node would refuse to read the probe.
  if (/--(?:experimental-)?permission\b/.test(JSON.stringify([command, env.NODE_OPTIONS]))) return env;
  const probe = JSON.stringify(probePath(`node/${name}.cjs`).replaceAll('\\', '/'));
  return { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS ?? ''} --require ${probe}`.trim() };
}

/** An argument of `env` that sets one of the two variables would drop the probes, so they go in front of its value. */
export function envArgumentWithProbes(word: string): string {
  return word
    .replace(/^PYTHONPATH=/, (name) => name + pythonProbes + path.delimiter)
    .replace(/^NODE_OPTIONS=/, (name) => `${name}${nodeProbeOption} `);
}
