import { describe, expect, test } from 'vitest';
import { adviceFor, expectFix, expectNoPatch, type Fix, type Trap } from './programs';

const main = 'python3 main.py';

describe('mends', () => {
  // prettier-ignore
  test.each<Fix>([
    ['a module beside a near variable', main, 'times = []\ntime.sleep(0)\nprint(times)\n', '[]', 'import time\n'],
    ['a class beside a near variable', main, 'path = "a/b"\nprint(Path(path).name)\n', 'b'],
    ['the class datetime', main, '"""Doc."""\nfrom __future__ import annotations\n\nprint(datetime.strptime("2020", "%Y").year)\n', '2020', 'from datetime import datetime'],
    ['a first line that only starts and ends as a docstring does', main, '"%s" % print(math.floor(1.5)) + "."\n', '1'],
    ['a module below a docstring with quotes', main, '"""A "b".\n\nC.\n"""  # d\nprint(__doc__[0], math.floor(1.5))\n', 'A 1'],
    ['the module datetime', main, 'print(datetime.date(2020, 1, 2) + datetime.timedelta(1))\n', '2020-01-03'],
    ['a submodule', main, 'print(urllib.parse.quote("a b"))\n', 'a%20b', 'import urllib.parse'],
    ['a package without its submodule', main, 'import xml\nprint(xml.dom.minidom.parseString("<a/>").firstChild.tagName)\n', 'a'],
    ['an awaited sleep', main, 'import asyncio\nasync def go():\n    await sleep(0)\n    print(1)\nasyncio.run(go())\n', '1'],
    ['a list of names, with CRLF and a BOM', main, '\uFEFFfrom typing import (\r\n    List,\r\n)\r\ndef f(a: Optional[List]): ...\r\nprint(1)\r\n', '1', '    List,\r\n    Optional,\r\n)'],
    ['one import in two files', main, 'import a, b\nprint(a.f(), b.g())\n== a.py\ndef f():\n    return json.dumps(1)\n== b.py\n#!/usr/bin/env python\ndef g():\n    return json.loads("2")\n', '1 2'],
    ['a function of the project', main, 'def parsers(): ...\nprint(parser())\n== other.py\ndef parser():\n    return 1\n== tests/test_other.py\ndef parser(): ...\n', '1'],
    ['a constant, under -m', 'python3 -m shop', '== shop/__init__.py\n== shop/__main__.py\nfrom .sale.tax import tax\nprint(tax(10))\n== shop/sale/tax.py\ndef tax(n):\n    return n * RATE\n== shop/rates.py\nRATE = 2\n', '20', 'from ..rates import RATE'],
    ['a module of the project', main, 'from app.view import show\nshow()\n== app/view.py\ndef show():\n    print(config.DEBUG)\n== app/config.py\nDEBUG = True\n', 'True', 'from app import config'],
    ['an import that would close a cycle', main, 'from a import A\nprint(A().b().a())\n== a.py\nfrom b import B\nclass A:\n    def b(self):\n        return B()\n== b.py\nclass B:\n    def a(self):\n        return A.__name__\n', 'A'],
    ['a misspelt standard module', main, 'import colections\nprint(colections.Counter("aa")["a"])\n', '2'],
    ['a misspelt submodule', main, 'from urllib.prase import quote\nprint(quote(" "))\n', '%20'],
    ['a misspelt module of the project', main, 'import helpres\nprint(helpers.one())\n== helpers.py\ndef one():\n    return 1\n', '1'],
    ['letter case', main, 'from Models.User import User\nprint(User.kind)\n== models/user.py\nclass User:\n    kind = "u"\n', 'u'],
    ['a missing segment', main, 'import report\nfrom models import User\nprint(User.kind, report.kind)\n== report.py\nimport models\nkind = models.User.kind\n== app/__init__.py\n== app/models.py\nclass User:\n    kind = "u"\n', 'u u'],
    ['a moved module that is spelt out', main, 'import blog.text\nprint(blog.text.slug())\n== blog/__init__.py\n== blog/utils/text.py\ndef slug():\n    return 1\n', '1'],
    ['a moved module taken from its package', main, 'from blog import text\nprint(text.slug())\n== blog/__init__.py\n== blog/utils/text.py\ndef slug():\n    return 1\n', '1'],
    ['a moved module, named both ways', main, 'from blog.text import slug\nfrom blog.feed import two\nprint(slug(), two)\n== blog/__init__.py\n== blog/feed.py\nfrom .text import slug\ntwo = slug() + 1\n== blog/utils/text.py\ndef slug():\n    return 1\n', '1 2'],
    ['a renamed module', main, 'from costing import net_total\nprint(net_total())\n== pricing.py\ndef net_total():\n    return 1\n', '1'],
    ['a relative import in a script', 'python3 tool/run.py', 'from .units import one\nfrom . import more\nprint(one, more.two)\n== tool/units.py\none = 1\n== tool/more.py\nfrom .units import one\ntwo = one * 2\n', /^1 2/],
    ['too many dots', main, 'from app.a import one\nprint(one)\n== app/__init__.py\n== app/a.py\nfrom ..b import one\n== app/b.py\none = 1\n', '1', 'from .b import'],
    ['too few dots', main, 'from app.x.a import one\nprint(one)\n== app/x/a.py\nfrom .b import one\n== app/b.py\none = 1\n', '1', 'from ..b import'],
    ['a relative import past the top', main, 'from app.a import one\nprint(one)\n== app/a.py\nfrom ..b import one\n== b.py\none = 1\n', '1'],
    ['a sibling in __init__', main, 'from geo import area\nprint(area)\n== geo/__init__.py\nfrom shapes import area\n== geo/shapes.py\narea = 4\n', '4'],
    ['a collection error in a src layout', 'python3 -m pytest -q -p no:cacheprovider', '== pytest.ini\n[pytest]\npythonpath = src\n== src/shop/__init__.py\n== src/shop/cart.py\nfrom shop.money import cents\n== src/shop/util/money.py\ncents = 1\n== tests/test_cart.py\nfrom shop.cart import cents\ndef test_cents():\n    assert cents == 1\n', /1 passed/, 'from shop.util.money import'],
    ['a moved name, in two files', main, 'from a import (\n    keep,\n    load_user,\n)\nimport c\nprint(load_user(), c.x)\n== a.py\nkeep = 1\ndef load_users(): ...\n== b.py\ndef load_user():\n    return 1\n== c.py\nfrom a import load_user as load, keep\nx = load()\n', '1 1'],
    ['a misspelt name, in two files', main, 'from a import slugfy\nimport c\nprint(slugfy(), c.x)\n== a.py\ndef slugify():\n    return 1\n== c.py\nfrom a import slugfy\nx = slugify()\n', '1 1'],
    ['a name of another standard module', main, 'from typing import List, dataclass\nprint(dataclass.__name__)\n', 'dataclass'],
    ['a shadowed module', main, 'import random\nprint(random.roll(), random.randint(2, 2))\n== random.py\ndef roll():\n    return 1\n', '1 2'],
    ['a module shadowed for the library', main, 'import tempfile\nfrom random import roll\nprint(roll())\n== random.py\ndef roll():\n    return 1\n', '1'],
    ['a shadowed package', main, 'from email.message import EmailMessage\nfrom email import send\nprint(send())\n== email.py\ndef send():\n    return 1\n', '1'],
    ['a cycle of three, at its annotation', main, 'from a import A\nprint(A().go())\n== a.py\nfrom b import B\nclass A(B): ...\n== b.py\nimport os\nfrom c import make\nclass B:\n    def go(self):\n        return make(self)\n== c.py\nimport os\nfrom a import A\n\ndef make(a: list[A]) -> int:\n    return 1\n', '1', 'if TYPE_CHECKING:\n    from a import A', '"list[A]"', '`a.py` → `b.py` → `c.py` → `a.py`'],
    ['a cycle, where it is not closed', main, 'from base import make\nprint(make().kind)\n== base.py\nfrom child import Child\nclass Base:\n    kind = "b"\ndef make():\n    """Doc."""\n    return Child()\n== child.py\nfrom base import Base\nclass Child(Base): ...\n', 'b', '"""Doc."""\n    from child import Child'],
    ['a cycle through __init__', main, 'from pkg import Child\nprint(Child.kind)\n== pkg/__init__.py\nfrom .child import Child\nfrom .base import Base\n== pkg/child.py\nfrom pkg import Base\nclass Child(Base): ...\n== pkg/base.py\nclass Base:\n    kind = "b"\n', 'b', 'from pkg.base import Base'],
    ['a cycle of whole modules', main, 'import a\nprint(a.f())\n== a.py\nimport b\nX = 1\ndef f():\n    return b.Y\n== b.py\nimport a\nY = a.X + 1\n', '2'],
    ['a cycle through the script', main, 'from b import show\nNAME = "n"\nif __name__ == "__main__":\n    show()\n== b.py\nfrom main import NAME\ndef show():\n    print(NAME)\n', 'n'],
    ["the project's own alias", main, 'from app import a, b\nprint(b.x)\n== app/__init__.py\n== app/tokens.py\nName = 1\n== app/a.py\nfrom app import tokens as T\n== app/b.py\nx = T.Name\n', '1'],
    ['a cycle through two packages', main, 'from app import go\nprint(go())\n== app/__init__.py\nfrom app.parts import one\ndef go():\n    return one\n== app/parts/__init__.py\nfrom .a import one\nfrom .b import two\n== app/parts/a.py\none = 1\n== app/parts/b.py\nfrom app import go\ndef two():\n    return go()\n', '1', 'The fix breaks the cycle in app/parts/b.py'],
    ['the module for its class', main, 'import datetime\nprint(datetime.strptime("2020", "%Y") + datetime.timedelta(1))\n', '2020-01-02 00:00:00'],
    ['the module for its function', main, 'import pprint\npprint(1)\n', '1', 'from pprint import pprint'],
    ['the function for its module', main, 'from time import time\ntime.sleep(0)\nprint(time() > 0)\n', 'True'],
    ['a cycle, leaving a plain import', main, 'import a\nprint(a.go())\n== a.py\nfrom b import two\ngo = two\n== b.py\nfrom a import go\nimport a\ndef two():\n    return a.__name__\n', 'a', 'import a\ndef two():\n    return'],
    ['a renamed function', main, 'from billing import calc_total\nprint(calc_total([1]))\n== billing.py\ndef calculate_total(items):\n    return 1\n', '1'],
    ['a name that __init__ does not pass on', main, 'from geo import area, edge\nprint(area(), edge())\n== geo/__init__.py\nfrom .a import area\n== geo/a.py\ndef area():\n    return 1\n== geo/b.py\ndef edge():\n    return 2\n', '1 2'],
    ['a misspelt module of a package', main, 'from shop import crat\nprint(crat.n)\n== shop/__init__.py\n== shop/cart.py\nn = 1\n', '1'],
    ['a misspelt package', main, 'from shpo.cart import n\nprint(n)\n== shop/__init__.py\n== shop/cart.py\nn = 1\n', '1'],
    ['a spare segment', main, 'from project.shop.cart import n\nprint(n)\n== shop/cart.py\nn = 1\n', '1'],
    ['the class for its module', main, 'from datetime import datetime\nprint(datetime(2020, 1, 1) + timedelta(1))\n', '2020-01-02 00:00:00'],
    ['an exception of the project', main, 'from app.store import get\nprint(get())\n== app/errors.py\nclass NotFound(Exception): ...\n== app/store.py\ndef get():\n    try:\n        return {}[1]\n    except (NotFound, KeyError):\n        return 0\n', '0'],
    ['a cycle of functions', main, 'from app.orders import place\nprint(place())\n== app/__init__.py\n== app/orders.py\nfrom .users import name\n\n\ndef count():\n    return 1\n\n\ndef place():\n    return name()\n== app/users.py\nfrom typing import List\n\nfrom .orders import count\n\n\ndef name() -> List:\n    return [count()]\n', '[1]'],
    ['a cycle of data classes', main, 'from a import A\nprint(A([]))\n== a.py\nfrom dataclasses import dataclass\nfrom b import B\n@dataclass\nclass A:\n    items: list[B]\nEMPTY = B()\n== b.py\nfrom dataclasses import dataclass\nfrom typing import Optional\n\nfrom a import A\n\n\n@dataclass\nclass B:\n    owner: Optional[A] = None\n', 'A(items=[])'],
    ['a module that shadows what it imports', main, 'import calendar\nprint(calendar.days())\n== calendar.py\nfrom calendar import monthrange\ndef days():\n    return monthrange(2021, 2)[1]\n', '28'],
    ['one more name of a known library', main, 'from flask import Flask\nprint(jsonify.__name__)\n== flask.py\nclass Flask: ...\n__getattr__ = lambda name: Flask if name == "jsonify" else None\n', 'Flask', 'import Flask, jsonify'],
    ['a module that is used whole', main, 'print(hasattr(builtins, "len"))\n', 'True'],
    ['a moved name, beside a sound import from a namesake', main, 'from config import DEBUG\nprint(DEBUG)\nimport runpy, sys\nsys.path.insert(0, "tools")\nrunpy.run_path("tools/job.py")\n== config.py\n== flags.py\nDEBUG = 1\n== tools/config.py\nif __name__:\n    DEBUG = 2\n== tools/job.py\nfrom config import DEBUG\nprint(DEBUG)\n', '1\n2'],
    ['neighbours of a script, in parentheses', main, 'from . import (\n    a,\n    b,\n)\nprint(a.n, b.n)\n== a.py\nn = 1\n== b.py\nn = 2\n', '1 2'],
    ['a cycle whose import shares its line', main, 'import a\n== a.py\nfrom b import B\nclass A(B): ...\n== b.py\nfrom a import A; print("loaded")\nclass B:\n    def a(self):\n        return A\n', 'loaded'],
    ['one more name after a backslash', main, 'from math import floor, \\\n    ceil\nprint(sqrt(4))\n', '2.0', 'ceil, sqrt'],
    ['a cycle beside the else of TYPE_CHECKING', main, 'import a\nprint(1)\n== a.py\nfrom b import B\nclass A(B): ...\n== b.py\nfrom typing import TYPE_CHECKING\nfrom a import A\nif TYPE_CHECKING:\n    from os import PathLike\nelse:\n    from pathlib import Path as PathLike\nclass B:\n    owner: A\n', '1', 'PathLike\n    from a import A\nelse:'],
    ['a shadowing package with a data file', main, 'from email.message import EmailMessage\nfrom email import greeting\nprint(greeting())\n== email/__init__.py\nfrom pathlib import Path\ndef greeting():\n    return (Path(__file__).parent / "hello.txt").read_text()\n== email/hello.txt\nhi\n== email/.DS_Store\n\0\n', 'hi'],
  ])('%s', expectFix);
});

describe('leaves alone', () => {
  // prettier-ignore
  test.each<Trap>([
    ['a name that two modules define', main, 'print(fmt(1))\n== us.py\ndef fmt(x): ...\n== uk.py\ndef fmt(x): ...\n', 2],
    ['a variable named like a module', main, 'print(token.upper())\n'],
    ['a variable named like a function', main, 'print(count + 1, total)\n== a.py\ndef count(): ...\n'],
    ["another script's variable", main, 'print(result)\n== other.py\nresult = 3\n'],
    ['a module in two packages', main, 'from text import slug\n== a/text.py\nslug = 1\n== b/text.py\nslug = 2\n', 2],
    ['a listed package beside a namesake', main, 'from fancylib import go\n== requirements.txt\nfancylib\n== stubs/fancylib.py\ngo = 1\n'],
    ['a package whose function the project also has', main, 'from slugger import slugger\n== text.py\ndef slugger(): ...\n'],
    ['the opposite name', main, 'from codec import decode\n== codec.py\ndef encode(): ...\n'],
    ['a script that shadows a module', 'python3 random.py', 'import random\nrandom.randint(1, 2)\n', 1],
    ['a cycle that both sides need at once', main, 'import a\n== a.py\nfrom b import B\nA = B\n== b.py\nfrom a import A\nB = A\n', 0],
    ['a cycle through a script with no guard', main, 'from b import show\nNAME = "n"\nshow()\n== b.py\nfrom main import NAME\ndef show():\n    print(NAME)\n'],
    ['a name of a library that the file does not import', main, 'print(jsonify(1))\n'],
    ['a variable that is named like a module', main, 'print(len(token))\n'],
  ])('%s', expectNoPatch);
});

describe('advises', () => {
  // prettier-ignore
  test.each([
    ['python3 app/cli.py', 'from ..x import y\n== x.py\ny = 1\n== app/__init__.py\n', undefined],
    ['python3 scripts/go.py', 'from shop.cart import x\n== shop/cart.py\nx = 1\n', 'python -m scripts.go'],
    [main, 'from shop.cart import x\n== pyproject.toml\n== src/shop/__init__.py\n== src/shop/cart.py\nx = 1\n', 'PYTHONPATH=src python3 main.py'],
    [main, 'open("app.ini")\n== app.example.ini\n', 'cp app.example.ini app.ini'],
    [main, 'open("sales-2024.csv")\n== sales-2023.csv\n', '`sales-2024.csv`, which does not exist'],
    ['python3 tool/go.py', 'open("rows.csv")\n== tool/rows.csv\n', 'the file is tool/rows.csv'],
    [main, 'open("out/report.txt", "w")\n', undefined],
    [main, 'import subprocess\nsubprocess.run(["no-such-program-here"])\n', 'not on PATH'],
    [main, 'raise ModuleNotFoundError("No module named \'tomllib\'")\n', 'python3.11 main.py'],
  ])('%s: %j', async (command, files, expected) => {
    expect(await adviceFor(command, files)).toEqual(expected && expect.stringContaining(expected));
  });
});
