from pathlib import Path

from . import python, reference, typescript
from .spec import ROOT, Spec


def generated_files() -> dict[Path, str]:
    spec = Spec()
    folders = {reference.PYTHON: python.files(spec), reference.TYPESCRIPT: typescript.files(spec)}
    sources = {folder / name: text for folder, files in folders.items() for name, text in files.items()}
    return sources | {ROOT / "docs/client-reference.md": reference.page(spec, sources)}
