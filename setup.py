from setuptools import find_packages, setup

setup(
    name="zmptrack_ros",
    version="0.1.0",
    description="Whole-body iLQG MPC that makes a humanoid follow human motion at 200 Hz",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=["zmptrack_ros*"]),
    package_data={"zmptrack_ros.robot": ["models/*"]},
    install_requires=[
        "c3d>=0.6",
        "imageio-ffmpeg>=0.5",
        "matplotlib>=3.6",
        "mujoco>=4.0,<4.3",
        "numba>=0.61",
        "numpy>=1.26.4",
        "platformdirs>=3",
        "pooch>=1.8",
        "pyyaml>=6",
        "rich>=13",
        "scipy>=1.11",
        "typer>=0.12",
    ],
    extras_require={"dev": ["mypy", "pytest", "ruff", "types-PyYAML"]},
    entry_points={"console_scripts": ["zmptrack = zmptrack_ros.cli.main:main"]},
)
