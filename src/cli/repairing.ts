// What `run` needs only once its program has started.
import { optimiseGrammarsLate } from '../system/syntax';

export { investigate } from '../engine/investigate';
export { finishRepair } from './handover';

optimiseGrammarsLate();
