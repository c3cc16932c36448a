import type { ActionParams, HistoryRow, Point, Size } from '../api/types';

export interface Picture {
  screenshotId: string;
  /** One point for a click, and several for a drag. */
  marks: Point[][];
  /** The size that the marks are in, or null for the picture's own. */
  space: Size | null;
}

export interface Step {
  row: HistoryRow;
  picture: Picture | null;
}

function pointsOf({ type, path, x, y }: ActionParams): Point[] {
  if (Array.isArray(path)) return path;
  // A window's x and y are its new place, where nothing was clicked.
  return typeof x === 'number' && typeof y === 'number' && type?.toLowerCase() !== 'window' ? [[x, y]] : [];
}

/** Finds each row's picture. Rows go in, and steps come out, oldest first. */
export function stepsOf(rows: HistoryRow[], screenshotDefault: Size): Step[] {
  /** For each screenshot, the saved whole one that has its coordinates. */
  const wholeOf = new Map<string, string | null>();
  let latest: string | null = null;

  return rows.map((row) => {
    const vendor = row.vendor_call;
    const params = vendor ? null : row.params;
    const actions = params?.actions ?? (params ? [params] : []);
    const zooms = vendor?.zooms ?? actions.some((action) => action.region !== undefined);

    const named = params?.screenshot_id;
    // One from before these rows is most likely saved too.
    const planned = named && (wholeOf.has(named) ? wholeOf.get(named) : named);
    // A vendor's call mostly brings a screenshot of its own, which shows what came after the click.
    const seen = vendor && latest;
    const own = row.screenshot_saved ? row.screenshot_id : null;
    if (own && !zooms) latest = own;
    if (row.screenshot_id) wholeOf.set(row.screenshot_id, zooms ? (planned ?? latest) : own);

    const marks = (vendor?.paths ?? actions.map(pointsOf)).filter((points) => points.length > 0);
    const screenshotId = marks.length > 0 ? (planned ?? seen ?? latest) : own;
    const [width, height] = vendor?.space ?? params?.space ?? [];
    const given = width && height ? { width, height } : null;
    const space = given ?? (planned || vendor ? null : screenshotDefault);
    return { row, picture: screenshotId ? { screenshotId, marks, space } : null };
  });
}

export interface Group {
  run: string | null;
  steps: Step[];
}

/** Runs that overlap stay apart. An event, such as a person taking control, splits a run where it happened. */
export function groupByRun(steps: Step[]): Group[] {
  const groups: Group[] = [];
  const open = new Map<string | null, Group>();
  for (const step of steps) {
    const isEvent = step.row.kind !== 'call';
    const run = isEvent ? null : step.row.run;
    let group = run === null ? groups.at(-1) : open.get(run);
    if (group?.run !== run) groups.push((group = { run, steps: [] }));
    group.steps.push(step);
    if (isEvent) open.clear();
    else open.set(run, group);
  }
  return groups;
}
