from pathlib import Path

from setuptools import find_packages, setup

SHARE = "share/zmptrack_ros"


def files(pattern: str) -> list[str]:
    return [str(path) for path in Path().glob(pattern) if path.is_file()]


setup(
    name="zmptrack_ros",
    version="0.1.0",
    description="Whole-body iLQG MPC that makes a humanoid follow human motion at 200 Hz",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=["zmptrack_ros*"]),
    package_data={"": ["models/*", "templates/*", "studies/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/zmptrack_ros"]),
        (SHARE, files("package.xml")),
        *((f"{SHARE}/{folder}", files(f"{folder}/*")) for folder in ("config", "launch", "urdf")),
    ],
    install_requires=[
        "c3d>=0.6",
        "daqp>=0.6",
        "imageio-ffmpeg>=0.5",
        "jinja2>=3.1",
        "joblib>=1.4",
        "matplotlib>=3.6",
        "msgspec>=0.18",
        "mujoco>=4.0,<4.3",
        "mujoco-menagerie>=2026.10",
        "numba>=0.61",
        "numpy>=1.26.4",
        "pillow>=10.1",
        "platformdirs>=3",
        "pooch>=1.8",
        "psutil>=5.9",
        "pyyaml>=6",
        "rich>=13",
        "rosbags>=0.10",
        "scipy>=1.11",
        "trimesh>=4",
        "transforms3d>=0.4.2",  # for tf_transformations, under NumPy 2
        "typer>=0.12",
        "viser>=1.1.1",
    ],
    extras_require={
        "dev": ["distributed", "import-linter", "mypy", "playwright", "pytest", "pytest-xdist", "ruff", "types-PyYAML"],
        # What the ROS tests need beside a sourced ROS 2, in an environment that cannot see the system's packages.
        "ros-test": ["osrf-pycommon", "colcon-bash", "colcon-ros", "lark", "transforms3d>=0.4.2", "typeguard"],
        # Crocoddyl 3.2.1 crashes with pin 4.1, which it does not rule out.
        "crocoddyl": ["crocoddyl==3.2.1", "pin==4.0.0"],
        "test": ["pytest"],
    },
    entry_points={
        "console_scripts": [
            "zmptrack = zmptrack_ros.cli.main:main",
            *(f"{node} = zmptrack_ros.nodes.entry:{node}" for node in ("simulator", "reference", "mpc")),
            *(f"{node} = zmptrack_ros.nodes.entry:{node}" for node in ("estimator", "supervisor", "bridge", "rig")),
        ]
    },
)
