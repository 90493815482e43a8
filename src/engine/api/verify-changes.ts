export { verifyChanges } from '../verify-changes';
