"""HTML: its parser, its tokens, and which addresses are safe."""
