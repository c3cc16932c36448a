import assert from 'node:assert/strict';
import { it } from 'node:test';
import type { HistoryRow, VendorCall } from '../../dashboard/src/api/types';
import { stepsOf } from '../../dashboard/src/history/steps';

/** A call that has saved a screenshot. */
function row(screenshotId: string, call?: Partial<VendorCall>): HistoryRow {
  const fields: Partial<HistoryRow> = {
    params: call ? { actions: [{ x: 1, y: 1 }] } : null,
    vendor_call: call ? { vendor: 'anthropic', paths: [], space: null, zooms: false, ...call } : null,
    screenshot_id: screenshotId,
    screenshot_saved: true,
  };
  return fields as HistoryRow;
}

const lastPicture = (...rows: HistoryRow[]) => stepsOf(rows, { width: 1280, height: 720 }).at(-1)?.picture;

void it("a vendor's click is drawn on the screenshot that the model had seen", () => {
  const picture = lastPicture(row('before'), row('after', { paths: [[[10, 20]], []] }));
  assert.deepEqual(picture, { screenshotId: 'before', marks: [[[10, 20]]], space: null });
});

void it("a vendor's points keep their own grid", () => {
  const picture = lastPicture(row('before'), row('after', { paths: [[[10, 20]]], space: [1000, 1000] }));
  assert.deepEqual(picture?.space, { width: 1000, height: 1000 });
});

void it("a vendor's click is never drawn on a zoom", () => {
  const picture = lastPicture(row('whole'), row('zoom', { zooms: true }), row('after', { paths: [[[10, 20]]] }));
  assert.equal(picture?.screenshotId, 'whole');
});

void it("a vendor's call that points nowhere shows its own screenshot, whatever its params hold", () => {
  assert.deepEqual(lastPicture(row('before'), row('after', {})), { screenshotId: 'after', marks: [], space: null });
});
