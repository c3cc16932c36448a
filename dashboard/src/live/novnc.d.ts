// noVNC ships no types. This is the part of its API that is used here.
declare module '@novnc/novnc' {
  export default class RFB extends EventTarget {
    constructor(target: HTMLElement, socket: WebSocket);
    viewOnly: boolean;
    scaleViewport: boolean;
    focusOnClick: boolean;
    background: string;
    /** Private to noVNC. taps.ts has the reason for using it. */
    _gestureLastTapTime: number | null;
    sendKey(keysym: number, code: null, down: boolean): void;
    sendCtrlAltDel(): void;
  }
}
