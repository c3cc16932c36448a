import { sampleBody } from './samples';
import { isTar, jsonOf, type Route, type Spec } from './spec';

/** The route's URL, with shell variables for the parameters that it needs. */
export function urlOf(route: Route): string {
  const path = route.path.replace(/\{(\w+)\}/g, (_, name: string) => `$${name.toUpperCase()}`);
  const query = route.parameters
    .filter((parameter) => parameter.in === 'query' && parameter.required)
    // The shell has its own use for $PATH.
    .map(({ name }) => `${name}=$${name === 'path' ? 'FILE_PATH' : name.toUpperCase()}`)
    .join('&');
  return `${location.origin}${path}${query && '?'}${query}`;
}

export function curlLine(spec: Spec, route: Route): string {
  const method = route.method === 'GET' ? '' : `-X ${route.method} `;
  const parts = [`curl ${method}"${urlOf(route)}"`];

  if (route['x-people-only']) parts.push(`-b "screenhost_session=$SESSION" -H "Origin: ${location.origin}"`);
  else if (route.security?.length !== 0) parts.push('-H "Authorization: Bearer $SCREENHOST_KEY"');

  const body = jsonOf(route.requestBody);
  if (body) parts.push(`--json '${JSON.stringify(sampleBody(spec, route, body))}'`);
  else if (route.requestBody) parts.push(isTar(route.requestBody) ? '-T folder.tar' : '-T local-file');

  const reply = route.responses['200'];
  if (reply?.content && !jsonOf(reply)) parts.push(isTar(reply) ? '-o folder.tar' : '-o output');
  return parts.join(' \\\n  ');
}
