"""A generated tree of Chinese documentation, whose pages link to each other's sections."""

import random

_WORDS = [
    "设置",
    "参数",
    "说明",
    "默认值",
    "组件",
    "属性",
    "事件",
    "方法",
    "使用",
    "可以",
    "通过",
    "数据",
    "显示",
    "选项",
    "，",
]
_SECTIONS = 10
_PAGES_IN_FOLDER = 20


def write_chinese_tree(folder, count):
    """Writes `count` pages of about 8 KB, and returns their paths."""
    chance = random.Random(1)
    names = [f"part{number // _PAGES_IN_FOLDER}/page{number}.md" for number in range(count)]
    for number, name in enumerate(names):
        sections = [_section(chance, index, chance.choice(names)) for index in range(_SECTIONS)]
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join([f"# 指南 {number}\n", *sections]), encoding="utf-8")
    return [folder / name for name in names]


def _section(chance, index, linked_page):
    def words(count):
        return "".join(chance.choices(_WORDS, k=count))

    blocks = [
        f"## Step {index}",
        f"{words(50)} `size` {words(20)}[{words(2)}](../{linked_page}#step-{index})。",
        "\n".join(f"- {words(8)}" for _ in range(3)),
        f"```js\nbrew({{ minutes: {index} }})\n```",
        f"{words(20)}。\n",
    ]
    return "\n\n".join(blocks)
