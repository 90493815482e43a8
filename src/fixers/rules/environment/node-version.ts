import { readMessage } from '../rule';
import { keysListing, type NameTable } from '../spelling/vocabulary';
import type { EnvironmentRule } from './rule';

/** By the first release that has them with no flag. */
const features: NameTable = {
  '17': 'structuredClone',
  '18': 'fetch node:test',
  '18.3': 'util.parseArgs',
  '20.12': 'util.styleText util.parseEnv process.loadEnvFile',
  '21': 'Object.groupBy Map.groupBy',
  '22': 'Array.fromAsync Promise.withResolvers Iterator.from fs.glob fs.globSync',
  '22.13': 'node:sqlite',
  '23': 'Promise.try',
  '24': 'RegExp.escape Error.isError URLPattern',
};
const messages = [
  /^(?<feature>\w+\.\w+) is not a function/,
  /^(?<global>\w+) is not defined/,
  /(?:No such built-in module: |Cannot find module ')(?<feature>node:\w+)/,
  /^The requested module '(?:node:)?(?<module>\w+)' does not provide an export named '(?<name>\w+)'/,
];

/** Sound code under a Node that is too old for it. */
export const oldNodeVersion: EnvironmentRule = ({ failure }) => {
  const { global, module, name, feature = global ?? `${module}.${name}` } = readMessage(failure, messages);
  // A test runner's imitation of a browser hides some of Node's globals.
  const isHidden = global !== undefined && (failure.test !== undefined || failure.text.includes('jest'));
  const [version] = keysListing(features, feature);
  // Only even releases get long-term support.
  const release = Math.max(22, Math.ceil(parseInt(version ?? '') / 2) * 2);
  if (failure.language !== 'javascript' || version === undefined || isHidden) return Promise.resolve(undefined);
  return Promise.resolve({
    rootCause: `\`${feature}\` needs Node ${version} or later, and an older one ran this.`,
    userAction: `Run it with Node ${version} or later: with nvm, \`nvm install ${release}\`.`,
  });
};
