export { evidenceBudget } from './budget';
export { createModelFixer } from './model-fixer';
