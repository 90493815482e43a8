// Prints who placed each order.
const customers = [
  { id: 1, name: 'Ada' },
  { id: 2, name: 'Grace' },
];
const orderRows = ['1001,2', '1002,1'];

/** @param {string} row An order's number and its customer's id. */
function describeOrder(row) {
  const [orderNumber, customerId] = row.split(',');
  const customer = customers.find(({ id }) => id === customerId);
  return `Order ${orderNumber}: ${customer.name}`;
}

for (const row of orderRows) console.log(describeOrder(row));
