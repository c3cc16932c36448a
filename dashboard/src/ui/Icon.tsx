const paths = {
  alert: 'M12 4 2.5 20h19zM12 10v4M12 17v.1',
  arrowDown: 'M12 5v14M6 13l6 6 6-6',
  arrowLeft: 'M19 12H5M11 6l-6 6 6 6',
  arrowRight: 'M5 12h14M13 6l6 6-6 6',
  arrowUp: 'M12 19V5M6 11l6-6 6 6',
  camera: 'M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  clock: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7.5V12l3 2',
  close: 'M6 6l12 12M18 6 6 18',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 4v11M7 10.5l5 5 5-5M5 20h14',
  edit: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5',
  expand: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  eye: 'M2 12s3.5-7 10-7 10 7 10 7-3.5 7-10 7S2 12 2 12M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6',
  file: 'M6 3h8l5 5v13H6zM14 3v5h5',
  folder: 'M3 5h6l2 3h10v11H3z',
  folderPlus: 'M3 5h6l2 3h10v11H3zM12 11v5M9.5 13.5h5',
  fork: 'M12 21v-8L5 5M12 13l7-8M4.5 9.5v-5h5M19.5 9.5v-5h-5',
  globe: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18',
  image: 'M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 4',
  key: 'M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8M11 13l9-9M16.5 7.5l3 3',
  keyboard: 'M3 6h18v12H3zM7 10h.1M10.3 10h.1M13.6 10h.1M17 10h.1M8 14h8',
  layers: 'M12 3 3 8l9 5 9-5zM3 12.5l9 5 9-5M3 17l9 5 9-5',
  link: 'M9 15l6-6M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  minus: 'M5 12h14',
  monitor: 'M3 5h18v12H3zM9 21h6M12 17v4',
  more: 'M5 11.3v1.4M12 11.3v1.4M19 11.3v1.4M4.3 12h1.4M11.3 12h1.4M18.3 12h1.4',
  newTab: 'M10 5H5v14h14v-5M14 4h6v6M20 4l-9 9',
  next: 'm9 6 6 6-6 6',
  paste: 'M9 3h6v4H9zM9 5H5v16h14V5h-4',
  pause: 'M9 5v14M15 5v14',
  person: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 20.5a7 5.5 0 0 1 14 0',
  play: 'M7 5v14l12-7z',
  plus: 'M12 5v14M5 12h14',
  pointer: 'm5 4 15 6.5-6.5 2.5L11 20z',
  power: 'M12 3v9M7 6.5a8 8 0 1 0 10 0',
  previous: 'm15 6-6 6 6 6',
  reset: 'M9 4 4 9l5 5M4 9h10.5a5.5 5.5 0 0 1 0 11H10',
  restart: 'M19.5 14a8 8 0 1 1-1.5-7l2 2M20 4v5h-5',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l4.5 4.5',
  shrink: 'M9 4v5H4M20 9h-5V4M15 20v-5h5M4 15h5v5',
  signOut: 'M10 4H5v16h5M10 12h10M16 8l4 4-4 4',
  stop: 'M6 6h12v12H6z',
  terminal: 'm5 7 5 5-5 5M12 18h7',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  upload: 'M12 16V5M7 9.5l5-5 5 5M5 20h14',
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

export const Spinner = () => <span class="spinner" aria-hidden="true" />;
