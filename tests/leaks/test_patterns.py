from marktidy.leaks import patterns


def test_each_kind_of_leak_has_a_trigger():
    for pattern in patterns._PATTERNS:
        assert any(trigger in "".join(pattern.steps) for trigger in patterns.TRIGGERS), pattern
