export { withVerifier, type Verifier } from '../../verify/verifier';
export { explainTimeout, findFailure } from '../find-failure';
export { investigate, investigateWith } from '../investigate';
export { verifyGivenPatch } from '../verify-patch';
export { warmUpFor } from '../warm-up';
