function showTotal(prices) {
  const total = prices.reduce((sum, price) => sum + price, 0);
  document.getElementById('total').textContent = `Total: ${toatl}`;
}

showTotal([3, 5]);
