import { expect, it } from 'vitest';
import { placesOf, record, valueOf } from './record';

const cart = `const rates = { eur: { factor: 1.1 } };
class Cart {
  items = [{ price: 3 }];
  total(currency) {
    const count = this.items.length;
    return count * rates[currency].factor;
  }
}
const cart = new Cart();
cart.total('usd');
`;

it.each(['app.cjs', 'app.mjs'])('records arguments, locals, this and module variables of %s', async (file) => {
  const { recording, trial, plain } = await record({ [file]: cart }, `node ${file}`, { compare: true });
  expect(placesOf(recording)).toEqual([`${file}:10 <anonymous>`, `${file}:6 total`]);
  expect(recording?.frames[1]?.variables.map(({ name, preview }) => `${name} = ${preview}`)).toEqual([
    'currency = "usd"',
    'count = 1',
    'this = Cart {items: [{price: 3}]}',
    'rates = {eur: {factor: 1.1}}',
  ]);
  expect(valueOf(recording, 'rates')?.keys).toEqual(['eur']);
  expect(valueOf(recording, 'this')?.attributes).toEqual(expect.arrayContaining(['items', 'total']));
  expect(recording?.sources).toEqual({ [file]: cart });
  expect([trial.exitCode, trial.output]).toEqual([plain?.exitCode, plain?.output]);
});
