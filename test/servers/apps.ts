// Real servers, each with a typo behind POST /orders.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { vi } from 'vitest';
import { makeFolder, type Files } from '../support/folders';

export interface App {
  files: Files;
  /** The file with the typo. */
  source: string;
  command: (port: number) => string[];
}

export const flask: App = {
  source: 'app.py',
  command: (port) => ['flask', 'run', '--debug', '--port', String(port)],
  files: {
    'app.py': `from flask import Flask, request

app = Flask(__name__)


def price(count):
    return 3 * count


@app.get("/health")
def health():
    return {"sample": price(1)}


@app.post("/orders")
def order():
    if "session" not in request.cookies:
        return "Log in first", 403
    total = price(request.json["count"])
    return {"total": totl}
`,
  },
};

export const django: App = {
  source: 'shop/urls.py',
  command: (port) => ['python', 'manage.py', 'runserver', String(port)],
  files: {
    'manage.py': `import os
import sys

from django.core.management import execute_from_command_line

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")
execute_from_command_line(sys.argv)
`,
    'shop/__init__.py': '',
    'shop/settings.py': `from pathlib import Path

BASE_DIR = Path(__file__).resolve().parent.parent
SECRET_KEY = "for-tests"
DEBUG = True
ROOT_URLCONF = "shop.urls"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": BASE_DIR / "db.sqlite3"}}
`,
    'shop/urls.py': `import json

from django.db import connection
from django.http import JsonResponse
from django.urls import path


def order(request):
    count = json.loads(request.body)["count"]
    with connection.cursor() as cursor:
        cursor.execute("insert into orders values (%s)", [count])
    total = 3 * count
    return JsonResponse({"total": totl})


urlpatterns = [path("orders", order)]
`,
  },
};

export const fastapi: App = {
  source: 'main.py',
  command: (port) => ['uvicorn', 'main:app', '--reload', '--port', String(port)],
  files: {
    'main.py': `from fastapi import FastAPI

app = FastAPI()


@app.post("/orders")
def order(body: dict):
    total = 3 * body["count"]
    return {"total": totl}
`,
  },
};

export const express: App = {
  source: 'server.js',
  command: (port) => ['npm', 'run', 'dev', '--', String(port)],
  files: {
    'package.json': JSON.stringify({ name: 'shop', scripts: { dev: 'node --watch server.js' } }),
    'server.js': `const express = require('express');

const app = express();
app.use(express.json());
app.post('/orders', (request, response) => {
  const total = 3 * request.body.count;
  response.json({ total: totl });
});
app.listen(process.argv[2], '127.0.0.1');
`,
  },
};

export function makeApp({ files }: Pick<App, 'files'>) {
  const root = makeFolder(files);
  if ('package.json' in files)
    symlinkSync(path.resolve(__dirname, '../../node_modules'), path.join(root, '../node_modules'));
  if ('manage.py' in files) {
    const create = 'import sqlite3; sqlite3.connect("db.sqlite3").execute("create table orders (count)")';
    execFileSync('python', ['-c', create], { cwd: root });
  }
  return root;
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export const cookie = 'c00kie-0f-the-user';
export const curlFor = (port: number) =>
  `curl http://localhost:${port}/orders -b session=${cookie} --json '{"count": 2}'`;

/** Sends the failing request, as soon as the server that the test has started there listens. */
export function postOrder(port: number) {
  const headers = { 'content-type': 'application/json', cookie: `session=${cookie}` };
  const send = () => fetch(`http://127.0.0.1:${port}/orders`, { method: 'POST', headers, body: '{"count": 2}' });
  return vi.waitFor(send, { timeout: 60_000, interval: 200 });
}
