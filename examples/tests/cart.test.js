const assert = require('node:assert');
const { test } = require('node:test');
const { cartTotal, receipt } = require('./cart');

test('an empty cart costs nothing', () => {
  assert.equal(cartTotal([]), 0);
});

test('the receipt shows the total', () => {
  assert.equal(receipt([{ price: 3, quantity: 2 }]), 'Total: 6.00');
});
