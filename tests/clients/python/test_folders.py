import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from screenhost import ConnectionLost, Progress, ScreenhostError

from . import archives
from .mock import Answer, Handler, MockTest, busy, refuse
from .sample_folder import ENTRIES, SIZE_BYTES, describe, make

WHOLE = Progress(ENTRIES, SIZE_BYTES, ENTRIES, SIZE_BYTES)


def chunked(archive: bytes, last_chunk: bytes = b"0\r\n\r\n") -> Answer:
    def answer(handler: Handler) -> None:
        handler.send_response(200)
        handler.send_header("Transfer-Encoding", "chunked")
        handler.send_header("Screenhost-Archive-Entries", str(ENTRIES))
        handler.send_header("Screenhost-Archive-Bytes", str(SIZE_BYTES))
        handler.send_header("Screenhost-Archive-Mode", "0750")
        handler.send_header("Connection", "close")
        handler.end_headers()
        pieces = [archive[at:at + 7001] for at in range(0, len(archive), 7001)]
        handler.wfile.write(b"".join(b"%x\r\n%s\r\n" % (len(each), each) for each in pieces) + last_chunk)

    return answer


class Folders(MockTest):
    def setUp(self) -> None:
        super().setUp()
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.sample, self.target, self.outside = (self.folder / n for n in ("sample", "target", "outside"))
        make(self.sample)
        self.outside.mkdir()
        (self.outside / "victim").write_text("old")
        self.progress: list[Progress] = []

    def packed_sample(self) -> bytes:
        names = os.listdir(self.sample)
        return subprocess.check_output(["tar", "-c", "--format=gnu", *names], cwd=self.sample)

    def check_progress(self) -> None:
        self.assertEqual((self.progress, self.progress[-1]), (sorted(self.progress), WHOLE))
        self.assertLess(self.progress[0].size_bytes, SIZE_BYTES)

    def test_an_upload_is_what_tar_unpacks_and_is_sent_again_from_its_start(self) -> None:
        expected = describe(self.sample)
        os.mkfifo(self.sample / "left out")
        self.answer(busy(), {}, {})
        self.screen.upload_dir(self.sample, "a")
        self.screen.upload_dir(self.sample, "a", progress=self.progress.append)
        self.target.mkdir()
        subprocess.run(["tar", "-xp"], input=self.seen[1].body, cwd=self.target, check=True)
        self.assertEqual(describe(self.target), expected)
        self.assertEqual((self.seen[1].query, self.seen[1].headers["Content-Type"]),
                         ({"path": "a"}, "application/x-tar"))
        self.check_progress()

    def test_an_upload_of_no_folder_sends_nothing(self) -> None:
        self.assertRaises(FileNotFoundError, self.screen.upload_dir, self.target, "a")
        self.assertRaises(NotADirectoryError, self.screen.upload_dir, self.sample / "run", "a")
        self.assertEqual(self.seen, [])

    def test_a_download_keeps_links_modes_and_times(self) -> None:
        self.answer(chunked(self.packed_sample()))
        written = self.screen.download_dir("a", self.target, progress=self.progress.append)
        self.assertEqual(describe(self.target), describe(self.sample))
        self.assertEqual(written, {"path": str(self.target), "entries": ENTRIES, "size_bytes": SIZE_BYTES})
        self.check_progress()

    def test_a_download_adds_to_a_folder(self) -> None:
        self.answer(*[chunked(self.packed_sample())] * 2, chunked(archives.END))
        self.screen.download_dir("a", self.target)
        (self.target / "empty/mine").write_text("kept")
        (self.target / "run").write_text("changed")
        self.screen.download_dir("a", self.target)
        self.assertEqual(self.screen.download_dir("empty", self.target)["entries"], 0)
        self.assertEqual([(self.target / name).read_text() for name in ("empty/mine", "run")],
                         ["kept", "#!/bin/sh\n"])

    def test_a_hostile_or_damaged_archive_changes_nothing(self) -> None:
        before = describe(self.folder)
        for name, archive in archives.refused(str(self.outside)).items():
            with self.subTest(name):
                self.answer(chunked(archive))
                with self.assertRaisesRegex(ScreenhostError, "BAD_ARCHIVE"):
                    self.screen.download_dir("a", self.target)
                self.assertEqual(describe(self.folder), before)

    def test_links_in_the_target_are_replaced_and_special_modes_are_dropped(self) -> None:
        before = describe(self.outside)
        self.addCleanup(os.umask, os.umask(0o022))
        self.target.mkdir(0o700)
        (self.target / "folder").symlink_to(self.outside)
        (self.target / "file").symlink_to(self.outside / "victim")
        self.answer(chunked(archives.OVER_LINKS))
        self.screen.download_dir("a", self.target)
        self.assertEqual(describe(self.outside), before)
        modes = [(self.target / name).lstat().st_mode for name in (".", "folder", "folder/victim", "file")]
        self.assertEqual(modes, [0o40700, 0o40750, 0o100644, 0o100755])

    def test_a_file_does_not_replace_a_folder(self) -> None:
        (self.target / "run/mine").mkdir(parents=True)
        before = describe(self.target)
        self.answer(chunked(self.packed_sample()))
        self.assertRaises(FileExistsError, self.screen.download_dir, "a", self.target)
        self.assertEqual(describe(self.target), before)

    def test_a_cut_refused_or_cancelled_download_leaves_nothing(self) -> None:
        def cancel(_: Progress) -> None:
            raise ValueError

        archive = self.packed_sample()
        self.answer(chunked(archive, b""), chunked(archive[:400_000], b""), refuse("FILE_NOT_FOUND"),
                    chunked(archive))
        for _ in range(2):
            self.assertRaises(ConnectionLost, self.screen.download_dir, "a", self.target)
        self.assertRaisesRegex(ScreenhostError, "FILE_NOT_FOUND", self.screen.download_dir, "a", self.target)
        self.assertRaises(ValueError, self.screen.download_dir, "a", self.target, progress=cancel)
        self.assertFalse(self.target.exists())
