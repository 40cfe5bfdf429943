"""Our answers against what the generators built, as `compare.py` stored it."""

import json

import pytest

from tests.sites.projects import BUILT, PROJECTS, lay_out, our_anchors, our_dead_links

TRUTH = json.loads(BUILT.read_text("utf-8"))


@pytest.mark.parametrize("name", PROJECTS)
def test_anchors_and_dead_links_are_those_of_the_built_site(name, tmp_path):
    project, folder = PROJECTS[name], lay_out(PROJECTS[name], tmp_path)
    assert our_anchors(project, folder) == TRUTH[name]["anchors"]
    assert our_dead_links(project, folder) == TRUTH[name]["dead"]
