"""The Python half of reach.ts: reach.py SCREEN OnScreen.TEST"""

import os
import socket
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from screenhost import Client, Progress, ScreenhostError


class OnScreen(unittest.TestCase):
    def setUp(self) -> None:
        self.screen = self.enterContext(Client()).screen(sys.argv[1])
        self.errors: list[ScreenhostError] = []

    def connect(self, port: int) -> socket.socket:
        forward = self.enterContext(self.screen.forward(port, on_error=self.errors.append))
        return self.enterContext(socket.create_connection(("127.0.0.1", forward.local_port), 120))

    def test_a_forward_carries_bytes_both_ways(self) -> None:
        connection, data = self.connect(8002), os.urandom(4 << 20)
        with ThreadPoolExecutor(1) as threads, connection.makefile("rb") as answers:
            answer = threads.submit(answers.read)
            connection.sendall(data)
            connection.shutdown(socket.SHUT_WR)
            self.assertTrue(answer.result() == data + b"bye")
        self.assertEqual(self.errors, [])

    def test_a_forward_says_that_nothing_listens(self) -> None:
        self.assertRaises(ConnectionResetError, lambda: self.connect(8003).recv(1))
        self.assertEqual([(each.status, each.code) for each in self.errors], [(502, "PORT_UNREACHABLE")])

    def test_a_folder_goes_in_and_comes_back(self) -> None:
        reports: list[Progress] = []
        sent = self.screen.upload_dir("sample", "by python")
        got = self.screen.download_dir("by python", "back", progress=reports.append)
        counts = sent["entries"], sent["size_bytes"]
        self.assertEqual(((got["entries"], got["size_bytes"]), reports[-1]), (counts, counts * 2))
        self.assertRaisesRegex(ScreenhostError, "FILE_NOT_FOUND", self.screen.download_dir, "missing", "back")
        with self.assertRaisesRegex(ScreenhostError, "PERMISSION_DENIED"):
            self.screen.upload_dir("sample", "/etc/a")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], sys.argv[2]])
