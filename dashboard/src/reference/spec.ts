// Reads as much of OpenAPI as the server's file uses.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  oneOf?: Schema[];
  enum?: string[];
  const?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  minItems?: number;
}

export interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema: Schema;
}

interface Message {
  $ref?: string;
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  operationId: string;
  tags: string[];
  summary: string;
  description?: string;
  parameters?: Parameter[];
  requestBody?: Message;
  responses: Record<string, Message>;
  security?: unknown[];
  'x-permission'?: string;
  'x-hold'?: string;
  'x-people-only'?: boolean;
}

export interface Spec {
  info: { description: string };
  tags: { name: string; description: string }[];
  paths: Record<string, { parameters?: Parameter[] } & Partial<Record<Method, Operation>>>;
}

export interface Route extends Operation {
  method: string;
  path: string;
  parameters: Parameter[];
}

const methods = ['get', 'post', 'put', 'patch', 'delete'] as const;
type Method = (typeof methods)[number];

export function resolve<T extends { $ref?: string }>(spec: Spec, item: T): T {
  if (!item.$ref) return item;
  const steps = item.$ref.split('/').slice(1);
  return steps.reduce<unknown>((node, step) => (node as Record<string, unknown>)[step], spec) as T;
}

export function routesOf(spec: Spec): Route[] {
  return Object.entries(spec.paths).flatMap(([path, item]) =>
    methods.flatMap((method) => {
      const operation = item[method];
      if (!operation) return [];
      const parameters = [...(item.parameters ?? []), ...(operation.parameters ?? [])].map((one) => resolve(spec, one));
      return { ...operation, method: method.toUpperCase(), path: `/v1${path}`, parameters };
    }),
  );
}

/** JSON with no schema can be anything. */
export function jsonOf(message?: Message): Schema | undefined {
  const json = message?.content?.['application/json'];
  return json && (json.schema ?? {});
}

export const isTar = (message?: Message): boolean => message?.content?.['application/x-tar'] !== undefined;

export const isWebSocket = (route: Route): boolean => '101' in route.responses;
