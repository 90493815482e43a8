export { investigate } from '../investigate';
export { explainTimeout } from '../time-limit';
export { verifyPatch } from '../verify-patch';
