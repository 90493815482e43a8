import { nameSet } from '../spelling/vocabulary';

/** Python packages that are installed under another name than they are imported by. */
export const distributions: ReadonlyMap<string, string> = new Map(
  Object.entries({
    attr: 'attrs',
    bs4: 'beautifulsoup4',
    Crypto: 'pycryptodome',
    cv2: 'opencv-python',
    dateutil: 'python-dateutil',
    decouple: 'python-decouple',
    docx: 'python-docx',
    dotenv: 'python-dotenv',
    fitz: 'PyMuPDF',
    git: 'GitPython',
    jose: 'python-jose',
    jwt: 'PyJWT',
    magic: 'python-magic',
    MySQLdb: 'mysqlclient',
    OpenSSL: 'pyOpenSSL',
    PIL: 'Pillow',
    pptx: 'python-pptx',
    rest_framework: 'djangorestframework',
    serial: 'pyserial',
    skimage: 'scikit-image',
    sklearn: 'scikit-learn',
    slugify: 'python-slugify',
    yaml: 'PyYAML',
    zmq: 'pyzmq',
  }),
);

/** By the names that they are imported by. */
export const knownPythonPackages = nameSet(`
  aiofiles aiohttp alembic anthropic arrow babel bcrypt bleach boto3 cachetools celery chardet click colorama cryptography
  dateparser django emoji faker fastapi flask freezegun httpx humanize hypothesis inflect inflection jinja2 joblib jsonschema
  loguru lxml markdown marshmallow matplotlib more_itertools msgpack natsort networkx nltk numpy openai openpyxl orjson
  pandas paramiko pendulum phonenumbers plotly polars prettytable psutil psycopg psycopg2 pyarrow pycountry pydantic pygame
  pygments pymongo pyperclip pytest pytz qrcode rapidfuzz redis regex reportlab requests rich scipy seaborn selenium
  setuptools shapely simplejson six sortedcontainers spacy sqlalchemy streamlit stripe structlog sympy tabulate tenacity
  tensorflow termcolor toml tomli tomlkit toolz torch tqdm transformers typer typing_extensions ujson unidecode urllib3
  uvicorn websockets xlrd xmltodict ${[...distributions.keys()].join(' ')}`);

export const popularNodePackages = nameSet(`
  ajv axios bcrypt chalk cheerio commander cors csv-parse date-fns dayjs debug dotenv express fastify fs-extra glob helmet
  inquirer joi js-yaml jsonwebtoken left-pad lodash luxon marked minimist moment mongoose morgan ms nanoid node-fetch
  nodemailer openai ora papaparse pg picocolors pino pluralize qs ramda react react-dom redis rxjs semver sharp slugify
  typescript underscore uuid vue winston ws yaml yargs zod`);

/** Names that people give their own modules. One that is missing was renamed or never written. */
export const homeMadeNames = nameSet(`
  api app apps auth backend common components conf config constants core data database db errors exceptions helper
  helpers lib logger main model models module mymodule routes schemas scripts server service services settings shared src
  test tests tools types util utilities utils views`);
