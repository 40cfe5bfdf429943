"""The parts that link rules share. Each publisher builds its own rule from them."""
