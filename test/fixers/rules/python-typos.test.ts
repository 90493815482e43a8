import { describe, test } from 'vitest';
import { checkProgram, type Program } from './typos';

const check = (programs: Record<string, Program>) =>
  test.each(Object.entries(programs))('%s', (_name, program) => checkProgram('py', program));

describe('mends', () => {
  check({
    'variables only, not strings, attributes, keywords or comments': `total = 1\nprint(«totl|total», "totl", dict(totl=«totl|total»).totl, f"{«totl|total»!r:>{«totl|total»}}")  # totl\n`,
    'only the scope where it is undefined': `def a(totl):\n    return totl\ndef b(total):\n    return [«totl|total» for _ in "x"] + [totl for totl in "y"]\nb(1)\n`,
    'a global in every function that means it': `limit = 3\ndef a():\n    return «limti|limit»\ndef b():\n    return «limti|limit» + 1\na()\n`,
    'each function by its own variables': `def a(total):\n    return «totl|total»\ndef b(count):\n    return totl\na(1)\n`,
    'an augmented assignment': `def f():\n    total = 0\n    «totl|total» += 1\n    return «totl|total»\nf()\n`,
    'a closure, a lambda and a default': `def f(factor):\n    g = lambda x=«facter|factor»: x * «facter|factor»\nf(2)\n`,
    'names from with, except, walrus and unpacking': `with open(__file__) as handle:\n    first, *others = «hadnle|handle»\n`,
    'a name that a built-in has between underscores': `name = 1\nprint(«nmae|name»)\n`,
    'an imported module': `import json\n«jsno|json».dumps(1)\n`,
    'a name from a star import': {
      'main.py': `from tools import *\n«slugfy|slugify»("a")\n`,
      'tools.py': `def slugify(x): ...\n`,
    },
    'another case style': `user_name = 1\nprint(«userName|user_name»)\n`,
    'a constant of another language': `print(«true|True»)\n`,
    'a plural': `def f():\n    results = []\n    return «result|results»\nf()\n`,
    'a class in an annotation': `class Invoice: ...\ndef f(x: «Invocie|Invoice») -> list[«Invocie|Invoice»]: ...\n`,
    'the definition, when that is the typo': `def f():\n    «lenght|length» = 2\n    return length\nf()\n`,
    'after astral characters': `naïve = "😀"\ncount = 1\nprint("😀", «cuont|count»)\n`,
    self: `class A:\n    def f(self):\n        return «slef|self».x\nA().f()\n`,
    'a method of a built-in type': `rows = []\nrows.«apend|append»(1)\nrows.«apend|append»(2)\n`,
    startswith: `"a".«startwith|startswith»("b")\n`,
    'a function of a standard module': `import os\nos.path.«exsits|exists»("a")\n`,
    'a method of Counter': `from collections import Counter\nCounter().«most_comon|most_common»()\n`,
    'a dataclass field from another file': {
      'main.py': `from shop import make\nprint(make().«quantiy|quantity»)\n`,
      'shop.py': `from dataclasses import dataclass\n@dataclass\nclass Line:\n    quantity: int\ndef make():\n    return Line(1)\n`,
    },
    'an attribute in its own class only': `class A:\n    def __init__(self):\n        self.balance = 1\n    def f(self):\n        return self.«balence|balance»\n    def g(self):\n        return self.«balence|balance»\nclass B:\n    def f(self):\n        return self.balence\nA().f()\n`,
    'an attribute where it is assigned': `class A:\n    def __init__(self, name):\n        self.«nmae|name» = name\nA(1).name\n`,
    'a function of a project module': {
      'main.py': `import tools\ntools.«slugfy|slugify»(1)\n`,
      'tools.py': `def slugify(x): ...\n`,
    },
    'an imported name and its uses': {
      'main.py': `from tools import (\n    other,\n    «slugfy|slugify»,\n)\n«slugfy|slugify»(1)\n`,
      'tools.py': `other = 1\ndef slugify(x): ...\n`,
    },
    'an import under an alias': `from collections import «defualtdict|defaultdict» as table\ntable()\n`,
  });
});

describe('abstains from', () => {
  check({
    'two equal candidates': `cart = card = 1\nprint(carx)\n`,
    'two equal slips': `count = court = 1\nprint(cout)\n`,
    'min and max': `min_value = 1\nprint(max_value)\n`,
    'min and max run together': `minvalue = 1\nprint(maxvalue)\n`,
    'encode and decode': `def encode(x): ...\ndecode(1)\n`,
    'a negating prefix': `def serialize(x): ...\ndeserialize(1)\n`,
    'another number': `point1 = 1\nprint(point2)\n`,
    'another axis': `offsetx = 1\nprint(offsety)\n`,
    'another real word': `height = 1\nprint(weight)\n`,
    'a misspelt attribute with no self': `class A:\n    total = 1\n    def f(self, totals):\n        return totl\nA().f(1)\n`,
    'a missing loop variable': `items = [1]\nfor x in items:\n    print(item)\n`,
    'an instance that was never made': `class User: ...\nprint(user)\n`,
    'the variable being defined': `total = totl + 1\n`,
    'a name defined later': `totals = 1\nprint(total)\ntotal = 2\n`,
    "another function's local": `def a():\n    result = 1\ndef b(results):\n    return result\nb(1)\n`,
    'the plural of a built-in': `print(inputs)\n`,
    'an attribute of None': `None.apend(1)\n`,
    'an attribute that is assigned later': `class A:\n    totals = 1\n    def f(self):\n        self.total = 1\nA().total\n`,
    'a method that is still to be written': `class A:\n    def add_item(self, x): ...\nA().add_items([1])\n`,
    'a private attribute': `class A:\n    _cache = 1\nA().cache\n`,
    'a string method that means something else': `"a".decode()\n`,
  });
});
