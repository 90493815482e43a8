export { investigate } from '../investigate';
export { workerRulesFixer } from '../rules-in-worker';
export { explainTimeout } from '../time-limit';
export { verifyPatch } from '../verify-patch';
export { warmUpFor } from '../warm-up';
