// Real servers, each with a typo behind POST /orders.
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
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
    if request.cookies.get("session") != "c00kie-0f-the-user":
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
