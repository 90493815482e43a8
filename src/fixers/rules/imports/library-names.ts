import type { SourceFile } from '../../../context/code/codebase';
import { isPython } from '../rule';
import { keysListing, type NameTable } from '../spelling/vocabulary';

const python: NameTable = {
  'django.http': 'Http404 HttpResponse HttpResponseRedirect JsonResponse',
  'django.shortcuts': 'get_object_or_404 redirect render',
  'django.urls': 'include path re_path reverse reverse_lazy',
  fastapi: 'APIRouter BackgroundTasks Body Depends FastAPI HTTPException Query Request Response UploadFile status',
  flask: `Blueprint Flask Response abort current_app flash g jsonify make_response redirect render_template
    render_template_string request send_file send_from_directory session url_for`,
  jinja2: 'DictLoader Environment FileSystemLoader PackageLoader StrictUndefined Template select_autoescape',
  pydantic: 'BaseModel ConfigDict EmailStr Field ValidationError field_validator model_validator',
  pytest: 'approx fixture mark raises',
  sqlalchemy: 'Boolean Column DateTime Float ForeignKey Integer String Text create_engine func select',
  'sqlalchemy.orm': 'DeclarativeBase Mapped Session declarative_base mapped_column relationship sessionmaker',
};
const hooks = 'afterEach beforeEach describe it test';
const scripts: NameTable = {
  '@jest/globals': `${hooks} afterAll beforeAll expect jest`,
  'node:test': `${hooks} after before mock`,
  chai: 'assert expect',
  express: 'Router',
  react: 'Fragment createContext useCallback useContext useEffect useMemo useReducer useRef useState',
  vitest: `${hooks} afterAll beforeAll expect vi`,
};

/** The modules that usually supply a name, of the well-known libraries that the file imports already. */
export function importedLibrariesWith(file: SourceFile, name: string): string[] {
  const packageOf = (module: string): string | undefined => module.split('.')[0];
  const imported = new Set(file.imports.map(({ module }) => packageOf(module)));
  return keysListing(isPython(file) ? python : scripts, name).filter((module) => imported.has(packageOf(module)));
}
