"""What stands inside a block: links, code, math and tags, and the definitions that they use."""
