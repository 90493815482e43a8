export { debugTask, verifyTask, type DebugTask, type VerifyTask } from '../tasks';
