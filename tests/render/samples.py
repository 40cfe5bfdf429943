"""Unsafe constructs, and random documents built from awkward pieces."""

from hypothesis import strategies

# REMOTE stands for an address on another server, and RUN for a script.
UNSAFE = [
    "<script>RUN</script>",
    '<script src="REMOTE/a.js"></script>',
    '<img src="missing.png" onerror="RUN">',
    '<details open ontoggle="RUN"><summary>s</summary></details>',
    '<svg onload="RUN"><image href="REMOTE/svg.png"/></svg>',
    '<iframe src="REMOTE/frame" srcdoc="<script>RUN</script>"></iframe>',
    '<object data="REMOTE/o"></object><embed src="REMOTE/e">',
    '<video poster="REMOTE/p.png" src="REMOTE/v.mp4" autoplay></video>',
    '<link rel="stylesheet" href="REMOTE/s.css"><link rel="prefetch" href="REMOTE/p">',
    '<meta http-equiv="refresh" content="0;url=REMOTE/r">',
    '<base href="REMOTE/">',
    "<style>@import url(REMOTE/i.css); body { display: none }</style>",
    '<p style="background: url(REMOTE/b.png)">styled</p>',
    '<table background="REMOTE/t.png"><tr><td background="REMOTE/c.png">c</td></tr></table>',
    '<form action="REMOTE/f"><input type=image src="REMOTE/i.png" autofocus onfocus="RUN"></form>',
    '<img src="ok.png" srcset="REMOTE/2x.png 2x" lowsrc="REMOTE/l.png">',
    '<picture><source srcset=REMOTE/s><source srcset="a.png 1x, REMOTE/t 2x"><img></picture>',
    '<img src="REMOTE/plain.png"><image src="REMOTE/old.png">',
    '<img src=" \tREMOTE/padded.png">',
    "![remote](REMOTE/markdown.png)",
    "![by reference][far]\n\n[far]: REMOTE/reference.png",
    '<a href="#x" ping="REMOTE/ping" onclick="RUN">ping</a>',
    "[a](javascript:RUN) [b](JaVaScRiPt:RUN) [c](java&#9;script:RUN) <javascript:RUN>",
    '<a href="&#106;avascript:RUN">d</a> <a href=" \x01javascript:RUN">e</a>',
    "[f](data:text/html,<script>RUN</script>) ![g](data:image/svg+xml,<svg/onload=RUN>)",
    '<noscript><p title="</noscript><img src=x onerror=RUN>">',
    "<math><mtext><table><mglyph><style><img src=x onerror=RUN>",
    '<textarea><p title="</textarea><img src=x onerror=RUN>">',
    "<!--><img src=x onerror=RUN>-->",
    r"$\text{<img src=x onerror=RUN>}$ $\href{javascript:RUN}{h}$",
    r"$\style{background:url(REMOTE/m.png)}{s}$ $\color{url(REMOTE/c.png)}{c}$ $\class{bar}{x}$",
    '``` "><img src=x onerror=RUN>\ncode\n```',
    '``` x" xml:space="preserve"></code_block><text><img src=x onerror=RUN>\ncode\n```',
    'a[^"><img/src=x/onerror=RUN>]\n\n[^"><img/src=x/onerror=RUN>]: note',
    '![" onerror="RUN](missing.png "\\" onerror=\\"RUN")',
    '# "><img src=x onerror=RUN>',
    "> [!NOTE] <img src=x onerror=RUN>",
    '</div></main><div class=bar id=acquireVsCodeApi data-line=x data-src="REMOTE/d.png">x</div>',
    '<img name="querySelector" id="body"><a id="location" name="sessionStorage" href="#">n</a>',
]


def unsafe(remote="https://remote.example", run="alert(1)"):
    return [sample.replace("REMOTE", remote).replace("RUN", run) for sample in UNSAFE]


PLAIN_LINES = [
    *("", "", "", "", "text", "more *text*", "中文 **粗体**", "# Title", "## Title", "===", "***"),
    *("- item", "- item", "* item", "1. item", "7. item", "  - nested", "  indented", "    code"),
    *("- ```", "  ```", "-", "\t- tab"),
    *("> quote", "> - quoted item", "```", "~~~", "a | b", "--|:-:", "[ref] and [other][]"),
    *("[ref]: /one", "[ref]: /two 'title'", "[other]: /a_b", "![alt *x*](a.png)", "hard\\"),
]
RICH_LINES = [
    *PLAIN_LINES,
    *("<details>", "</details>", "<div align=center>", "</div>", "<b>", "<h2>Title</h2>", "---"),
    *("<script>", "</script>", "<!-- note -->", "a[^1] b[^2]", "[^1]: one[^2]", "[^2]: two"),
    *("$$", "$$", "x^2 $y$", "- [x] task", "> [!TIP]", "<img src=//far/a.png>", "!!! note"),
]
SITE_LINES = [
    *(":   !!! note", '- === "T"', "**「a」**b{ .c } ~d~ ^[e] ![f|6](g){ width=6 }", "{ .h }"),
    *("```js title=a {1}", "// highlight-start", "b // [!code ++]", "<svg><g>", "</g></svg>"),
    *("{{< x", ">}}", "<TabItem>a</TabItem>", "<!--@include: a -->", "[a][b.c]", "- a <table>"),
    *("::: tip *T*", ":::", "<Tabs a={1}>", "</Tabs>", "  <Tab", '  label="x">', "a <B c /> {d}"),
    *("{{< x >}}", "{{< /x >}}", "{{< highlight go >}}", "{{< /highlight >}}", "import a from 'a'"),
    *(
        "[[a|b]] ![[c]] ==d== ^e",
        "%%",
        "> [!faq]- Q",
        "??? tip",
        ":   term",
        "## A {#b}",
        "{/* c */}",
    ),
]


def documents(lines, size=14):
    return strategies.lists(strategies.sampled_from(lines), max_size=size).map("\n".join)
