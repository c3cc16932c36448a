import { jsonOf, resolve, type Route, type Schema, type Spec } from './spec';

const samples: Record<string, unknown> = {
  actions: [{ type: 'click', x: 640, y: 360 }],
  command: 'uname -a',
  keys: 'ctrl+s',
  path: [
    [100, 100],
    [400, 300],
  ],
  text: 'Hello',
  x: 640,
  y: 360,
  dy: 3,
};

function sample(spec: Spec, name: string, unresolved: Schema): unknown {
  const schema = resolve(spec, unresolved);
  if (name in samples) return samples[name];
  if (schema.items) return [sample(spec, '', schema.items)];
  return schema.enum?.[0] ?? schema.minimum ?? name.toUpperCase();
}

/** The required fields, and those without which the call would do nothing. */
function sampleBody(spec: Spec, schema: Schema): object {
  const { properties = {}, required = [] } = resolve(spec, schema);
  const fields = Object.entries(properties).filter(([name]) => required.includes(name) || name in samples);
  return Object.fromEntries(fields.map(([name, field]) => [name, sample(spec, name, field)]));
}

export function curlLine(spec: Spec, route: Route): string {
  const path = route.path.replace(/\{(\w+)\}/g, (_, name: string) => `$${name.toUpperCase()}`);
  const query = route.parameters
    .filter((parameter) => parameter.in === 'query' && parameter.required)
    .map(({ name }) => `${name}=$FILE_${name.toUpperCase()}`)
    .join('&');
  const method = route.method === 'GET' ? '' : `-X ${route.method} `;
  const parts = [`curl ${method}"${location.origin}${path}${query && '?'}${query}"`];

  if (route['x-people-only']) parts.push(`-b "screenhost_session=$SESSION" -H "Origin: ${location.origin}"`);
  else if (route.security?.length !== 0) parts.push('-H "Authorization: Bearer $SCREENHOST_KEY"');

  const body = jsonOf(route.requestBody);
  if (body) parts.push(`--json '${JSON.stringify(sampleBody(spec, body))}'`);
  else if (route.requestBody) parts.push('-T local-file');

  const reply = route.responses['200'];
  if (reply?.content && !jsonOf(reply)) parts.push('-o output');
  return parts.join(' \\\n  ');
}
