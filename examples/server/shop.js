const http = require('node:http');
const { json } = require('node:stream/consumers');

const prices = { tea: 3, cake: 5 };

async function placeOrder(request) {
  const { item, count } = await json(request);
  const total = prices[item] * count;
  return { item, total: totl };
}

const server = http.createServer(async (request, response) => {
  if (request.method !== 'POST' || request.url !== '/orders') return response.writeHead(404).end();
  try {
    response.end(JSON.stringify(await placeOrder(request)));
  } catch (error) {
    console.error(error);
    response.writeHead(500).end('Something went wrong');
  }
});

const port = process.env.PORT ?? 8700;
server.listen(port, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${port}`));
