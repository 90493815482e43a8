export { unverifiedVerdict } from './conclusion';
export { removeAbandonedCopies } from './shadow/copy-folders';
export { createVerifier, type CopyWork, type VerifierOptions } from './verifier';
