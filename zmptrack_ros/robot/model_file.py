"""Finding and reading the model that a user names: a built-in, one of MuJoCo Menagerie's, a file or a folder."""

import glob
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import mujoco_menagerie

from zmptrack_ros.errors import InputError
from zmptrack_ros.robot.from_urdf import spec_from_urdf

MODELS = Path(__file__).parent / "models"
MAX_BYTES = 16 * 2**20
SUFFIXES = (".xml", ".mjcf", ".urdf")
_YAML = (".yaml", ".yml")
_SHORT_NAMES = {"g1": "unitree_g1", "h1": "unitree_h1"}
# G1's default scene collides whole meshes; this one has simple shapes, and the motors' own armature.
_SCENES = {"unitree_g1": "scene_mjx"}


def find_model(source: str | Path) -> tuple[str, Path]:
    """The robot's name and its model file, downloaded if need be."""
    path, name = Path(source).expanduser(), str(source).lower()
    if name == "humanoid":
        return name, MODELS / "humanoid.xml"
    if path.is_dir() or path.is_file():
        path = _model_of(path)
        return path.resolve().parent.name if path.stem.startswith("scene") else path.stem, path
    humanoids = {robot.name for robot in mujoco_menagerie.robots("humanoid")}
    listed = _SHORT_NAMES.get(name, name)
    if listed not in humanoids:
        names = ", ".join(["humanoid", *_SHORT_NAMES, *sorted(humanoids - set(_SHORT_NAMES.values()))])
        raise InputError(f"no such file, and no such robot (known: {names})")
    try:
        return name, mujoco_menagerie.get(listed).xml(_SCENES.get(listed))
    except (mujoco_menagerie.MenagerieError, OSError) as error:
        raise InputError(f"could not get it from MuJoCo Menagerie ({error}); give its model file instead") from None


def _model_of(path: Path) -> Path:
    """The model itself, the one beside a description, or the one in a folder."""
    if path.is_dir():
        found = sorted(file for folder in (path, path / "urdf") for file in folder.glob("*") if _is_model(file))
        described = [file for file in found if description_beside(file)]
        scenes = [file for file in found if file.stem == _SCENES.get(path.resolve().name)]
        found = described or scenes or [file for file in found if file.stem == "scene"] or found
    elif path.suffix.lower() in _YAML:
        found = [path.with_suffix(suffix) for suffix in SUFFIXES if path.with_suffix(suffix).is_file()]
    else:
        found = [path]
    if len(found) != 1:
        raise InputError(f"name one MJCF or URDF file; found {', '.join(file.name for file in found[:6]) or 'none'}")
    return found[0]


def description_beside(model: Path) -> Path | None:
    files = sorted(model.parent.glob(f"{glob.escape(model.stem)}.*"))
    return next((file for file in files if file.stem == model.stem and file.suffix.lower() in _YAML), None)


def _is_model(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES and file.name != "package.xml"


def read_model(path: Path) -> tuple[mujoco.MjSpec, dict[str, float]]:
    """The model, and the speed limits of those joints whose file states one."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"too large: more than {MAX_BYTES:,} bytes")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    # MuJoCo lets through XML that strict parsers refuse, such as "--" in a comment.
    if "<robot" in text and not text.rstrip().endswith("</mujoco>"):
        try:
            return spec_from_urdf(ElementTree.fromstring(text.lstrip()), path)
        except (ElementTree.ParseError, RecursionError) as error:
            raise InputError(f"truncated or malformed URDF: {error}") from None
    if "<mujoco" not in text:
        raise InputError("neither an MJCF nor a URDF file")
    spec = mujoco.MjSpec.from_file(str(path.resolve()))
    for folder, files in (("meshdir", spec.meshes), ("texturedir", spec.textures)):
        if any(asset.file for asset in files):  # the text must compile from any working directory
            setattr(spec, folder, str(path.resolve().parent / getattr(spec, folder)))
    return spec, {}
