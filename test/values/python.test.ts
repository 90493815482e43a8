import { expect, it } from 'vitest';
import { placesOf, record, valueOf } from './record';

it('records arguments, locals, self and module variables of a script', async () => {
  const app = `import math
RATES = {'eur': 1.1, 1: 'one'}
class Cart:
    def __init__(self):
        self.items = [{'price': 3}]
    def total(self, currency):
        count = len(self.items)
        return math.floor(RATES[currency])
cart = Cart()
cart.total('usd')
`;
  const { recording, trial, plain } = await record({ 'app.py': app }, 'python3 app.py', { compare: true });
  expect(placesOf(recording)).toEqual(['app.py:10 <module>', 'app.py:8 total']);
  expect(recording?.frames[1]?.variables.map(({ name, preview }) => `${name} = ${preview}`)).toEqual([
    "self = Cart {items: [{'price': 3}]}",
    "currency = 'usd'",
    'count = 1',
    'math = <module math>',
    "RATES = {'eur': 1.1, 1: 'one'}",
  ]);
  expect(valueOf(recording, 'RATES')?.keys).toEqual(['eur']);
  expect(valueOf(recording, 'self')?.attributes).toEqual(['items', 'total']);
  expect(valueOf(recording, 'math')?.attributes).toContain('sqrt');
  expect(recording?.sources).toEqual({ 'app.py': app });
  expect([trial.exitCode, trial.output]).toEqual([plain?.exitCode, plain?.output]);
});
