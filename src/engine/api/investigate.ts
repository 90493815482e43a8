export { withVerifier, type Verifier } from '../../verify/verifier';
export { findFailure } from '../find-failure';
export { investigate, investigateWith } from '../investigate';
export { workerRulesFixer } from '../rules-in-worker';
export { explainTimeout } from '../time-limit';
export { verifyPatch } from '../verify-patch';
export { warmUpFor } from '../warm-up';
