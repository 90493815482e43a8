// What `run` needs only once its program has started.
import { optimiseGrammarsLate } from '../system/syntax';

export { finishRepair, repair } from './repair';

optimiseGrammarsLate();
