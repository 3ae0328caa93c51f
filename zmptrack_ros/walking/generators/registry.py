"""The generators by name."""

from zmptrack_ros.errors import InputError
from zmptrack_ros.walking.generators.cart_table import cart_table
from zmptrack_ros.walking.generators.harada import harada
from zmptrack_ros.walking.generators.pattern import Generator
from zmptrack_ros.walking.generators.preview import preview
from zmptrack_ros.walking.generators.primitives import primitives
from zmptrack_ros.walking.generators.wieber import wieber

GENERATORS: dict[str, Generator] = {
    generator.__name__: generator for generator in (primitives, cart_table, preview, harada, wieber)
}
DEFAULT = "cart_table"


def find_generator(name: str) -> Generator:
    if name not in GENERATORS:
        raise InputError(f"no generator is called {name}; choose from {', '.join(GENERATORS)}")
    return GENERATORS[name]
