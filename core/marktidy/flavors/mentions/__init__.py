"""Where each generator names files besides in Markdown's links, and how it finds them.

`table` has the form of the answer, `scalars` and `scripts` are the readers, `rules` the usual ways
to find a file, and each other module is one generator's table. A publisher that is a package has
its table there, as `mentions.py`.
"""
