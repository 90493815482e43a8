import type { JSX } from 'preact';
import type { ConsentQuestion } from '../../src/protocol/views';
import { TextBox } from '../widgets/text-box';

type Server = ConsentQuestion['server'];

export interface ServerAnswer {
  readonly afterwards: Server['afterwards'];
  readonly request: string;
}

interface ServerChoiceProps {
  readonly server: Server;
  readonly value: ServerAnswer;
  readonly onChange: (value: ServerAnswer) => void;
  readonly onSubmit: () => void;
}

const choices = [
  ['nothing', 'It ends by itself'],
  ['request', 'It is a server: send it a request'],
  ['page', 'It is a server: load a page from it'],
] as const;

/** What to do once the command has started. It is folded away where nothing suggests a server. */
export function ServerChoice({ server, value, onChange, onSubmit }: ServerChoiceProps): JSX.Element {
  const isPage = value.afterwards === 'page';
  const example = isPage ? 'http://localhost:5173/' : 'A URL, a curl line or a .http file';
  return (
    <details class="server" open={server.afterwards !== 'nothing'}>
      <summary>
        {server.known ? `Then ${isPage ? 'load' : 'send'} ${server.known}` : 'For a server or a web page'}
      </summary>
      <div role="radiogroup" aria-label="What the command is">
        {choices.map(([afterwards, label]) => (
          <label key={afterwards} class="row">
            <input
              type="radio"
              name="afterwards"
              checked={value.afterwards === afterwards}
              onChange={() => onChange({ ...value, afterwards })}
            />
            {label}
          </label>
        ))}
      </div>
      {value.afterwards !== 'nothing' && (
        <>
          <TextBox
            label={isPage ? 'Page' : 'Request'}
            code
            rows={2}
            placeholder={server.known ?? example}
            value={value.request}
            onInput={(request) => onChange({ ...value, request })}
            onSubmit={onSubmit}
          />
          {server.note && <p role="status">{server.note}</p>}
          <p class="quiet">
            It goes to a second server on the copy. Cookies and logins in it are not stored or sent to a model.
          </p>
        </>
      )}
    </details>
  );
}
