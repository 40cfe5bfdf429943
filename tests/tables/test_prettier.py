"""With `proseWrap: "never"`, the real Prettier and marktidy write the same tables."""

import json
import random
import shutil
import subprocess

from tests.support import NODE_BIN, marktidy, required

NEVER = {"proseWrap": "never", "printWidth": 40}
AS_JSON = json.dumps(NEVER)
AS_YAML = "proseWrap: never\nprintWidth: 40\n"
OVERRIDES = [
    {"files": "*.{md,mdx}", "excludeFiles": "b.md", "options": {"proseWrap": "never"}},
    {"files": ["./sub/**/*.md"], "options": {"printWidth": 50}},
]
PROJECTS = {
    "json": {".prettierrc": json.dumps(NEVER, indent="\t")},
    "yaml": {".prettierrc": AS_YAML},
    "yml": {".prettierrc.yml": AS_YAML},
    "json5": {".prettierrc.json5": "// Ours\n{proseWrap: 'never', printWidth: 40,}"},
    "toml": {".prettierrc.toml": 'proseWrap = "never"\nprintWidth = 40\n'},
    "package": {"package.json": json.dumps({"prettier": NEVER}), ".prettierrc": "{}"},
    "bare-package": {"package.json": '{"scripts": {"a": "prettier"}}', ".prettierrc": AS_JSON},
    "named": {"package.json": '{"prettier": "./style.json"}', "style.json": AS_JSON},
    "commonjs": {".prettierrc.cjs": "module.exports = { proseWrap: 'never', printWidth: 40 };"},
    "module": {"prettier.config.mjs": f"const config = {AS_JSON};\nexport default config;"},
    "overrides": {".prettierrc.json": json.dumps({"printWidth": 30, "overrides": OVERRIDES})},
    "nearest": {".prettierrc": AS_JSON, "sub/.prettierrc": "semi: false\n"},
    "default-width": {".prettierrc": "proseWrap: never\n"},
    "editorconfig": {
        ".prettierrc": "proseWrap: never\n",
        ".editorconfig": "[*]\nmax_line_length = 33\n[sub/**.md]\nmax_line_length = off\n",
    },
    "preserve": {".prettierrc": "proseWrap: preserve\nprintWidth: 20\n"},
}  # fmt: skip
WORDS = ["a", "tea", "`x`", "**bold**", "緑茶", "😀", "1.5", "a \\| b", "rooibos"]


def random_page(chance):
    parts = []
    for _ in range(12):
        columns = chance.randint(2, 4)
        rows = [
            [" ".join(chance.choices(WORDS, k=chance.randint(0, 3))) for _ in range(columns)]
            for _ in range(chance.randint(2, 4))
        ]
        rows.insert(1, chance.choices(["--", ":-", "-:", ":-:"], k=columns))
        above, prefix = chance.choice([("Tea", ""), ("Tea", ""), ("Tea", "> "), ("- Tea", "  ")])
        parts.append(f"{above}\n\n" + "".join(f"{prefix}|{'|'.join(row)}|\n" for row in rows))
    return "\n".join(parts)


def lay_out(folder, files):
    (folder / ".git").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())


def test_both_write_the_same_under_every_form_of_configuration(tmp_path):
    chance, ours, theirs = random.Random(5), tmp_path / "ours", tmp_path / "theirs"
    for project, files in PROJECTS.items():
        pages = {name: random_page(chance) for name in ("a.md", "b.md", "sub/c.md")}
        lay_out(ours / project, files | pages)
    shutil.copytree(ours, theirs)
    prettier = [required(NODE_BIN / "prettier"), "--write", "**/*.md"]
    subprocess.run(prettier, cwd=theirs, check=True, capture_output=True)
    assert marktidy("format", ".", cwd=ours).returncode == 0
    for page in sorted(ours.rglob("*.md")):
        assert page.read_bytes() == (theirs / page.relative_to(ours)).read_bytes(), page
    assert marktidy("format", "--check", ".", cwd=theirs).returncode == 0


def test_a_table_wider_than_the_line_loses_its_padding_unless_the_project_objects(
    tmp_path,
):
    padded = f"| a   | {'b' * 40} |\n| --- | {'-' * 40} |\n"
    objections = {
        "none": {},
        "style": {".marktidy.toml": '[table]\nstyle = "aligned"\n'},
        "ignored": {".prettierignore": "*.md\n"},
    }
    for project, files in objections.items():
        lay_out(tmp_path / project, {".prettierrc": AS_JSON, "a.md": padded, **files})
    assert marktidy("format", "--check", ".", cwd=tmp_path).stdout.split()[2::3] == [b"none/a.md"]
    assert marktidy("format", "--check", "--style=aligned", ".", cwd=tmp_path).returncode == 0


def test_a_script_is_not_run(tmp_path):
    script = f"require('fs').writeFileSync('ran', '');\nmodule.exports = {AS_JSON};"
    lay_out(tmp_path, {".prettierrc.cjs": script, "a.md": f"a|{'b' * 40}\n-|-\n"})
    marktidy("format", ".", cwd=tmp_path)
    assert (tmp_path / "a.md").read_text().endswith("| --- | --- |\n")
    assert not (tmp_path / "ran").exists()
