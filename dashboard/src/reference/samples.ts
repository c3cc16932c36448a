import { resolve, type Route, type Schema, type Spec } from './spec';

const fieldSamples: Record<string, unknown> = {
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

const anthropicCall = { type: 'tool_use', id: 'toolu_1', name: 'computer', input: { action: 'screenshot' } };

/** For the calls whose schema does not lead to a body that works. */
const bodySamples: Partial<Record<string, object>> = {
  runPage: { op: 'read' },
  runAnthropicTool: anthropicCall,
  runOpenAiTool: { type: 'computer_call', call_id: 'call_1', actions: [{ type: 'screenshot' }] },
  runGeminiTool: { name: 'click_at', args: { x: 500, y: 500 } },
  runTurn: { vendor: 'anthropic', items: [anthropicCall] },
  callMcp: { jsonrpc: '2.0', id: 1, method: 'tools/list' },
  writeStdin: { data: 'Hello\n' },
  openPort: { access: 'token' },
  makeDir: { path: 'Documents/reports' },
  moveFile: { from: 'draft.txt', to: 'Documents/final.txt' },
  setSecret: { value: 'VALUE', screen_ids: ['SCREEN_ID'] },
};

function sample(spec: Spec, name: string, unresolved: Schema): unknown {
  const schema = resolve(spec, unresolved);
  if (name in fieldSamples) return fieldSamples[name];
  if (schema.items) return [sample(spec, '', schema.items)];
  return schema.enum?.[0] ?? schema.minimum ?? name.toUpperCase();
}

/** The required fields, and those without which the call would do nothing. */
export function sampleBody(spec: Spec, route: Route, schema: Schema): object {
  const { properties = {}, required = [] } = resolve(spec, schema);
  const fields = Object.entries(properties).filter(([name]) => required.includes(name) || name in fieldSamples);
  return (
    bodySamples[route.operationId] ??
    Object.fromEntries(fields.map(([name, field]) => [name, sample(spec, name, field)]))
  );
}
