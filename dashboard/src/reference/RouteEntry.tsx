import { useState } from 'preact/hooks';
import { Code } from '../ui/Code';
import { curlLine, urlOf } from './curl';
import { FieldRow, Fields, Prose } from './Fields';
import { isTar, isWebSocket, jsonOf, resolve, type Route, type Spec } from './spec';

interface Props {
  spec: Spec;
  route: Route;
}

function RouteDetails({ spec, route }: Props) {
  const body = jsonOf(route.requestBody);
  const rawBody = isTar(route.requestBody) ? 'A tar archive of the folder’s contents.' : 'The file’s bytes.';
  return (
    <div class="stack">
      {route.description && (
        <p>
          <Prose text={route.description} />
        </p>
      )}
      <div class="row wrap">
        {isWebSocket(route) && <span class="badge calm">WebSocket</span>}
        {route['x-permission'] && <span class="badge">Needs {route['x-permission']}</span>}
        {route['x-people-only'] && <span class="badge">People only</span>}
        {route['x-hold'] === 'refused' && <span class="badge warn">Refused while someone else has control</span>}
      </div>
      {isWebSocket(route) ? (
        <Code text={urlOf(route).replace('http', 'ws')} label="the address" />
      ) : (
        <Code text={curlLine(spec, route)} label="the command" />
      )}
      {route.parameters.length > 0 && (
        <section>
          <h3>Parameters</h3>
          <ul class="fields">
            {route.parameters.map(({ name, schema, description, required, in: place }) => (
              <FieldRow
                key={name}
                {...{ spec, name, schema, description }}
                note={required ? `${place}, required` : place}
              />
            ))}
          </ul>
        </section>
      )}
      {route.requestBody && (
        <section>
          <h3>Body</h3>
          {body && resolve(spec, body).properties ? (
            <Fields spec={spec} schema={body} markRequired />
          ) : (
            <p class="muted">{body ? 'JSON, as described above.' : rawBody}</p>
          )}
        </section>
      )}
      <section>
        <h3>Replies</h3>
        {Object.entries(route.responses).map(([status, unresolved]) => {
          const reply = resolve(spec, unresolved);
          const schema = jsonOf(reply);
          return (
            <details key={status}>
              <summary>
                <strong>{status === 'default' ? 'Error' : status}</strong> <Prose text={reply.description} />
              </summary>
              <p class="muted">{Object.keys(reply.content ?? {}).join(', ') || 'No body.'}</p>
              {schema && <Fields spec={spec} schema={schema} />}
            </details>
          );
        })}
      </section>
    </div>
  );
}

export function RouteEntry({ spec, route }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details class="route" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="method" data-method={route.method}>
          {route.method}
        </span>
        <span class="path">{route.path}</span>
        <span class="muted">{route.summary}</span>
      </summary>
      {open && <RouteDetails spec={spec} route={route} />}
    </details>
  );
}
