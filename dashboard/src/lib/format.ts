import { serverNow } from '../api/clock';
import type { Resources, Size } from '../api/types';

const relative = new Intl.RelativeTimeFormat('en');
const units = [
  ['day', 86400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** Such as "5 minutes ago" or "in 7 days". */
export function fromNow(time: string): string {
  const seconds = (Date.parse(time) - serverNow()) / 1000;
  const unit = units.find(([, length]) => Math.abs(seconds) >= length);
  if (unit) return relative.format(Math.round(seconds / unit[1]), unit[0]);
  return seconds > 3 ? 'in under a minute' : 'just now';
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const span = (seconds: number): string =>
  seconds % 60 === 0 ? plural(seconds / 60, 'minute') : plural(seconds, 'second');

export const milliseconds = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

/** In powers of 1024, like a screen's memory and disk. */
export function bytes(count: number): string {
  const megabytes = Math.ceil(count / 2 ** 20);
  return megabytes < 1024 ? `${megabytes}\u00a0MB` : `${(megabytes / 1024).toFixed(1)}\u00a0GB`;
}

export function fileSize(count: number): string {
  if (count < 1024) return `${count}\u00a0B`;
  if (count < 2 ** 20) return `${Math.round(count / 1024)}\u00a0KB`;
  return count < 2 ** 30 ? `${(count / 2 ** 20).toFixed(1)}\u00a0MB` : bytes(count);
}

export const dimensions = ({ width, height }: Size): string => `${width} × ${height}`;

export const machine = ({ vcpu, memory_mb: memory, disk_gb: disk }: Resources): string =>
  `${vcpu} vCPU, ${memory} MB, ${disk} GB disk`;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const timeOfDay = (time: string): string => clock.format(new Date(time));
export const dateAndTime = (time: string): string => calendar.format(new Date(time));
