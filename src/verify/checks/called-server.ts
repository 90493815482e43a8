import { pathsOf } from '../../run/copy-runner';
import { addressOf, isLoopback } from '../../system/access';
import { findCheck } from '../verdict';
import type { CheckStep } from './candidate';
import { replayAdvice } from './live-server';

/** A client that may call a real server goes on failing however right the patch is, if the patch is to that server. */
export const checkCalledServer: CheckStep = ({ runner, patch, after, reproduction }, soFar) => {
  const passes = findCheck(soFar, 'passes');
  const mayCall = runner.permissions.allowed.some((target) => {
    const address = addressOf(target);
    return address ? isLoopback(address) : target === 'all';
  });
  if (passes?.status !== 'failed' || !mayCall || after.exchange || !after.interpreter) return undefined;
  const isUsed = (file: string): boolean =>
    [after, reproduction.run].some((run) => run.loaded.has(file) || run.read.has(file));
  if (pathsOf(patch).some(isUsed) || after.exitCode !== reproduction.run.exitCode) return undefined;
  const detail = `${passes.detail} But the command ran none of the changed files, and may have called your own server, which does not have the patch. ${replayAdvice}`;
  return { checks: [{ name: 'passes', status: 'doubt', detail }] };
};
