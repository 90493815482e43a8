import { expect, test } from 'vitest';
import { workerRulesFixer } from '../../src/engine/api/investigate';
import { investigateShop } from './shop';

test('rules in a worker can run their candidates on the copy', async () => {
  const files = { 'check.py': 'basket = "none"\nbucket = 2\nprint(basket, bucket)\nprint(busket + 1)\n' };
  const { result } = await investigateShop([], { files, ports: { model: null, rules: workerRulesFixer } });
  expect(result.diagnosis?.rootCause).toContain('`bucket` is the only similar name that gets past the failure');
  expect(result.outcome).toBe('verified');
});
