"""The checks of the manual that need no VM."""

import unittest
from pathlib import Path

from .pages import GUIDES, PAGES, ROOT, anchors, code_block, links


def resolves(page: Path, link: str) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


class Pages(unittest.TestCase):
    maxDiff = None

    def test_every_link_leads_to_a_file_and_a_heading(self) -> None:
        found = [(page, link) for page in PAGES for link in links(page)]
        self.assertGreater(len(found), len(PAGES))
        broken = [f"{page.relative_to(ROOT)}: {link}" for page, link in found if not resolves(page, link)]
        self.assertEqual(broken, [])

    def test_the_readme_links_to_every_page(self) -> None:
        readme, *manual = PAGES
        linked = {ROOT / link.partition("#")[0] for link in links(readme)}
        self.assertEqual([str(page.relative_to(ROOT)) for page in manual if page not in linked], [])

    def test_each_guide_shows_the_program_that_the_linters_check(self) -> None:
        # The reader of the guide to vim works by hand.
        guides = sorted(set(GUIDES.glob("*.md")) - {GUIDES / "edit-with-vim.md"})
        self.assertTrue(guides)
        for guide in guides:
            with self.subTest(guide.name):
                [program] = ROOT.glob(f"clients/examples/{guide.stem.replace('-', '_')}.*")
                language = {".py": "python", ".mts": "ts"}[program.suffix]
                self.assertEqual(code_block(guide, language), program.read_text(encoding="utf-8"))
