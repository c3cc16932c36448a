/** How much of a folder has been copied. The totals are from the start, and a folder can change. */
export interface Progress {
  entries: number;
  size_bytes: number;
  total_entries: number;
  total_bytes: number;
}

export interface FolderOptions {
  progress?: (progress: Progress) => void;
}
