"""Builds the sites of `projects.toml` with their generators, and stores the truth in `built.json`.

    python -m tests.sites.compare [--modules FOLDER] [NAME ...]

`mkdocs` (with mkdocs-material and mkdocs-static-i18n), `zensical`,
`hugo`, `mdbook`, `node` and `jekyll` (with the plugins that
`jekyll.toml` names) must be on the PATH. FOLDER is a
`node_modules` with vitepress, with @docusaurus/core, its classic preset and React, or with astro
and @astrojs/starlight. A link is dead if a static host would not find its file or its id in the
output. Whatever marktidy answers differently is printed.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from tests.sites.projects import BUILT, PROJECTS, headings_of, lay_out, our_anchors, our_dead_links

# The program, its arguments to build into `out`, and those that print its version.
GENERATORS = {
    "mkdocs": ("mkdocs", "build -q -d out", "--version"),
    "zensical": ("zensical", "build", "--version"),
    "hugo": ("hugo", "--quiet -d out", "version"),
    "mdbook": ("mdbook", "build -d out", "--version"),
    "jekyll": ("jekyll", "build -q -d out", "--version"),
    "vitepress": ("node_modules/.bin/vitepress", "build --outDir out", None),
    "docusaurus": ("node_modules/.bin/docusaurus", "build --no-minify --out-dir out", "--version"),
    "starlight": ("node_modules/.bin/astro", "build --outDir out", "--version"),
}
OFFLINE = {"ASTRO_TELEMETRY_DISABLED": "1", "NO_UPDATE_NOTIFIER": "1", "HUGO_MODULE_PROXY": "off"}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.anchors, self.addresses, self.href = set(), [], {}, None
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        self.ids.add(values.get("id"))
        anchor, is_help = values.get("id") or "", values.get("class") == "mdbook-help-title"
        if tag == "h2" and not (is_help or anchor.startswith("starlight__")):
            self.anchors.append(anchor)
        self.href = values.get("href")
        if tag == "img":
            self.addresses[values.get("alt")] = values.get("src")

    def handle_data(self, data):
        if self.href is not None:
            self.addresses.setdefault(data, self.href)


def served(out, url):
    path = out / unquote(url)
    candidates = [path / "index.html"]
    if url and not url.endswith("/"):
        candidates += [path, path.with_name(path.name + ".html")]
    return next((each for each in candidates if each.is_file()), None)


def is_live(out, base, own, address):
    parts = urlsplit(urljoin(f"https://example.com{base}{own}", address))
    if parts.scheme == "data":
        return True
    file = parts.path.startswith(base) and served(out, parts.path.removeprefix(base))
    return bool(file) and (not parts.fragment or unquote(parts.fragment) in Page(file).ids)


def build(project, folder, modules):
    program, arguments, version = GENERATORS[project["generator"]]
    if program.startswith("node_modules"):
        (folder / "node_modules").symlink_to(modules.resolve())
        shutil.copy(modules.parent / "package.json", folder)

    def run(arguments):
        command = [program, *arguments.split()]
        environment = os.environ | OFFLINE | {"JEKYLL_NO_BUNDLER_REQUIRE": "1"}
        return subprocess.run(
            command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    run(arguments)
    told = run(version) if version else (modules / "vitepress/package.json").read_text()
    out, dead = folder / "out", []
    base = "/tea/" if "/tea" in str(project["files"]) else "/"
    for page, addresses in project.get("links", {}).items():
        own = project["urls"][page]
        built = Page(served(out, own)).addresses
        dead += [a for n, a in enumerate(addresses) if not is_live(out, base, own, built[f"L{n}"])]
    anchors = Page(served(out, project["urls"][project["headings"]])).anchors
    return {"version": re.search(r"\d+\.\d+\.\d+", told)[0], "anchors": anchors, "dead": dead}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--modules", type=Path)
    parser.add_argument("names", nargs="*", default=PROJECTS)
    options = parser.parse_args()
    for name in options.names:
        project = PROJECTS[name]
        with tempfile.TemporaryDirectory() as temporary:
            folder = lay_out(project, Path(temporary).resolve())
            anchors, dead = our_anchors(project, folder), our_dead_links(project, folder)
            built = build(project, folder, options.modules)
        stored = json.loads(BUILT.read_text("utf-8")) if BUILT.exists() else {}
        text = json.dumps(stored | {name: built}, ensure_ascii=False, indent=1)
        BUILT.write_text(text + "\n", "utf-8")
        for heading, ours, theirs in zip(
            headings_of(project), anchors, built["anchors"], strict=True
        ):
            if ours != theirs:
                print(f"{name}: {heading!r} is {theirs!r}, and not {ours!r}")
        for address in sorted(set(dead) ^ set(built["dead"])):
            print(f"{name}: {address} is {'live' if address in dead else 'dead'}")


if __name__ == "__main__":
    main()
