function cartTotal(lines) {
  return lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
}

function receipt(lines) {
  return `Total: ${cartTotl(lines).toFixed(2)}`;
}

module.exports = { cartTotal, receipt };
