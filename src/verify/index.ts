export { unverifiedVerdict } from './conclusion';
export { removeAbandonedCopies } from '../run/copy/copy-folders';
export { createVerifier, loadJudge, type CopyWork } from './verifier';
export type { VerifierOptions } from './verifier-options';
