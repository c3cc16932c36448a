"""Writes both clients' types, plain calls and reference page: python3 -m clients.generate"""

from . import generated_files

for path, text in generated_files().items():
    path.write_text(text, encoding="utf-8")
