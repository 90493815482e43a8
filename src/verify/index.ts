export { unverifiedVerdict } from './conclusion';
export { removeAbandonedCopies } from './shadow/copy-folders';
export type { Check, CheckName, RunReport, Verdict } from './verdict';
export { createVerifier, type CopyWork, type Verifier, type VerifierOptions } from './verifier';
