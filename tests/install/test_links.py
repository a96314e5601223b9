"""Every link in README.md, docs/ and results/ leads somewhere, in a clone and once installed."""
import re
import urllib.parse

from installing import SOURCE, InstallTest


def without_blocks(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def links_of(page):
    """Those of the forms [text](link), [name]: link and <img src="link">, but not to the web."""
    text = re.sub(r"\\.|`[^`\n]*`", "", without_blocks(page))
    found = re.findall(r'\]\(([^)\s]+)|^\[[^]]+\]: +(\S+)|<\w+ [^>]*(?:src|href)="(.*?)"', text,
                       re.M)
    return [link for link in map("".join, found) if not urllib.parse.urlsplit(link).scheme]


def anchors_of(page):
    """As GitHub makes them: a heading that repeats gets a number."""
    names = [re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-")
             for line in re.findall(r"^#+ (.*)", without_blocks(page), re.M)]
    return [f"{name}-{names[:i].count(name)}" if name in names[:i] else name
            for i, name in enumerate(names)]


class Links(InstallTest):
    maxDiff = None

    def assert_links_work(self, top):
        pages = [top / "README.md", *top.glob("docs/**/*.md"), *top.glob("results/**/*.md")]
        self.assertIn("docs/library.md", links_of(pages[0]))
        broken = []
        for page in pages:
            for link in links_of(page):
                path, _, anchor = urllib.parse.unquote(link).partition("#")
                target = (page.parent / path).resolve() if path else page
                if not (target.exists() and target.is_relative_to(top)) or (
                        anchor and target.suffix == ".md" and anchor not in anchors_of(target)):
                    broken.append(f"{page.relative_to(top)}: {link}")
        self.assertEqual(broken, [])

    def test_in_the_source_tree(self):
        self.assert_links_work(SOURCE)

    def test_in_the_installed_copy(self):
        self.install()
        self.assert_links_work((self.prefix / "share/doc/gridmill").resolve())
