"""The server's settings as VS Code's manifest spells them. Run this module to print them."""

import json

from marktidy.settings import definitions
from tests.settings_reference import schema_of


def manifest_properties():
    return {f"marktidy.{key}": schema_of(*definition) for key, *definition in definitions()}


if __name__ == "__main__":
    print(json.dumps(manifest_properties(), indent=2))
